import * as z from 'zod';
import { BIT_WIDTHS } from '../compute/matrix';
import { BACKEND_CHOICES } from '../inference/backends/backend';
import { endpointSchema } from '../inference/endpoint/address';
import { POSITIONS } from '../probes/curve';
import { gridCells, type GridCell } from '../tasks/grid';
import { ITEM_LIMITS, TERM_STYLES } from '../tasks/grid-task';
import { TASKS } from '../tasks/registry';
import { assertSuitsTask, lengthSchema, taskSettingsShape } from '../tasks/settings';
import { LAYOUTS } from '../tasks/task';
import { between, firstVersion, oneOf, onOrOff, parseSettings, wordOr, type NameOf } from '../text/settings';
import { assertIntervention, interventionName, interventionSchema } from './interventions';
import { FREE_ANSWERS_ONLY, withoutInternals } from './models/engines';

export const LIMITS = {
  ...ITEM_LIMITS,
  perCell: 10_000,
  extra: 100_000,
  choices: 10,
  maxTokens: 2048,
  instructions: 20_000,
};

const idOrFolder = z.string('must be a Hub id or a folder').trim();

/** Everything that decides a run's results. The settings with a default are absent from older files. */
export const experimentSchema = z.strictObject({
  version: firstVersion,
  ...taskSettingsShape,
  model: idOrFolder.min(1),
  /** Empty for none. */
  adapter: idOrFolder.default(''),
  /** With it, `model` is a name that this server knows, and `bits` and `backend` are not read. */
  endpoint: endpointSchema.optional(),
  bits: oneOf(BIT_WIDTHS),
  backend: oneOf(BACKEND_CHOICES),
  perCell: between(1, LIMITS.perCell),
  /** Items to add once the grid is full, where the intervals are widest. */
  extra: between(0, LIMITS.extra).default(0),
  /** The name of imported items to ask in place of generated ones. Empty for none. */
  itemSet: z.string('must be the name of an item file').default(''),
  lengths: z.union(
    [z.literal('published'), z.array(lengthSchema, 'must list at least one length').min(1)],
    'must be "published" or a list of lengths',
  ),
  includeSeen: onOrOff,
  askAll: onOrOff.optional(),
  terms: oneOf(TERM_STYLES),
  alignment: oneOf(['disaligned', 'aligned']),
  layout: oneOf(['auto', ...LAYOUTS]),
  instructions: z.string(`must be text of at most ${LIMITS.instructions} characters`).max(LIMITS.instructions),
  answerMode: oneOf(['constrained', 'free', 'choice']),
  choices: between(2, LIMITS.choices).default(4),
  maxTokens: wordOr('auto', 1, LIMITS.maxTokens),
  position: oneOf(POSITIONS),
  ...interventionSchema.shape,
});
export type Experiment = z.infer<typeof experimentSchema>;

export function experimentCells(experiment: Experiment): GridCell[] {
  return gridCells(TASKS[experiment.task].types, experiment);
}

function assertSuitsEndpoint(experiment: Experiment, nameOf: NameOf): void {
  if (experiment.answerMode !== 'free') throw new Error(`${nameOf('answerMode')} must be free. ${FREE_ANSWERS_ONLY}`);
  if (experiment.adapter) throw new Error(`${nameOf('adapter')} must be left out: a server loads its own adapters.`);
  if (interventionName(experiment)) throw new Error(withoutInternals('endpoint', 'its model cannot be changed'));
}

export function parseExperiment(settings: unknown, nameOf: NameOf = (setting) => setting): Experiment {
  const experiment = parseSettings(experimentSchema, settings, 'An experiment', nameOf);
  assertSuitsTask(experiment, nameOf);
  if (TASKS[experiment.task].isOpenEnded && experiment.answerMode !== 'free')
    throw new Error(`${nameOf('answerMode')} must be free, since this task has no short list of answers.`);
  if (experiment.askAll && experiment.ownTask?.source !== 'question file')
    throw new Error(`${nameOf('askAll')} is for a question file alone.`);
  assertIntervention(experiment, nameOf);
  if (experiment.endpoint) assertSuitsEndpoint(experiment, nameOf);
  const cells = experimentCells(experiment);
  if (!experiment.itemSet) TASKS[experiment.task].assertCells?.(experiment, cells);
  return experiment;
}
