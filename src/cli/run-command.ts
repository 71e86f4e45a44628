import { existsSync } from 'node:fs';
import { runFileOf } from '../formats/run-file';
import { runFileParts, savedOf, savedRunOf } from '../formats/saved-run';
import { answerWarnings } from '../runs/grid/answer-warnings';
import { GridRun, type GridHead } from '../runs/grid/grid-run';
import { taskExperiment, withLayout } from '../runs/grid/presets';
import { totalOf } from '../runs/grid/schedule';
import { trainingOf } from '../runs/grid/spec';
import { interventionName } from '../runs/interventions/settings';
import { engineOf, FREE_ANSWERS_ONLY, withoutInternals } from '../runs/models/engines';
import { runStatus } from '../runs/status';
import type { Saved } from '../runs/store';
import { checkAccuracy, leastAccuracy } from './accuracy-check';
import { assertSameSettings, carryOut, sketchTo, unfinishedIn, withJournal, type Errand } from './carry-out';
import { InputError } from './errors';
import type { JournalLedger } from './journal-ledger';
import { localProbes, machineFor } from './machine';
import { assertWritable, saveFile } from './output';
import { ProgressLine } from './progress';
import { readRun } from './read-results';
import { specFrom, type SpecOptions } from './run-settings';

export type RunOptions = SpecOptions & { out: string; activations?: boolean; minAccuracy?: string; resume?: boolean };

/** Its journal, or else its file, such as one that the page saved. */
async function unfinishedRun(
  out: string,
  ledger: JournalLedger | undefined,
  isBare: boolean,
): Promise<Saved<GridHead> | undefined> {
  const stored = await unfinishedIn<GridHead>(ledger, GridRun.kind);
  if (stored || !ledger || !existsSync(out)) return stored;
  const saved = await readRun(out);
  if (saved.file.complete && isBare)
    throw new InputError(`${out} is finished. Leave out --resume to replace it with a new run.`);
  // A shard is no use without the activations of all its items, if its engine gives any.
  const lacksActivations = !saved.activations && engineOf(saved.file.model.backend) === 'lengthwise';
  return saved.file.complete || (saved.file.shard && lacksActivations) ? undefined : savedOf(saved);
}

/** Where the run is not quite what the same settings would give on another model. */
function adjustmentsOf(given: Awaited<ReturnType<typeof specFrom>>, { experiment }: GridHead): string[] {
  const { model, layout, endpoint, task } = given.experiment;
  return [
    endpoint && taskExperiment(task).answerMode !== 'free' && FREE_ANSWERS_ONLY,
    endpoint && model !== experiment.model && `The server answers with ${experiment.model}.`,
    layout === 'auto' && experiment.layout === 'chat' && 'Plain text gets no answers from it, so the layout is chat.',
  ].filter((note) => typeof note === 'string');
}

export async function runCommand(path: string | undefined, options: RunOptions): Promise<void> {
  const { out } = options;
  const least = leastAccuracy(options.minAccuracy);
  const given = await specFrom(path, options);
  if (totalOf(given) === 0) throw new InputError(`Shard ${options.shard ?? ''} has no items. Use fewer shards.`);
  assertWritable(out, [path, options.items, ...([options.instructions, options.task] as (string | undefined)[])]);

  const progress = new ProgressLine();
  if (given.experiment.ownTask?.source === 'question file' && !given.experiment.askAll && !trainingOf(given))
    progress.note('It asks the quarter of the questions that is kept for tests. --ask-all asks the others too.');
  const run = await withJournal(out, async (ledger) => {
    const earlier = options.resume ? await unfinishedRun(out, ledger, given.isBare && !given.isModelGiven) : undefined;
    const { head } = earlier ?? {};
    if (head && !given.isBare) {
      const isAuto = given.experiment.layout === 'auto';
      const settled = isAuto ? withLayout(given.experiment, head.experiment.layout) : given.experiment;
      assertSameSettings({ ...settled, shard: given.shard }, { ...head.experiment, shard: head.shard }, out);
    }
    const named = head && !given.isModelGiven && !given.experiment.adapter ? head.experiment : given.experiment;
    const whereToRun = {
      backend: given.experiment.backend,
      endpoint: given.experiment.endpoint ?? head?.experiment.endpoint,
    };
    const experiment = {
      ...(head ?? given).experiment,
      model: named.model,
      adapter: named.adapter,
      ...whereToRun,
    };
    const choice = { experiment, isNative: interventionName(experiment) !== undefined };
    const machine = await machineFor(choice, given.isModelGiven || named !== given.experiment, progress, {
      isEndpointGiven: options.endpoint !== undefined,
    });
    const position = given.isBare ? experiment.position : given.experiment.position;
    const errand: Errand<GridRun> = {
      earlier: earlier && {
        ...earlier,
        head: { ...earlier.head, experiment: { ...earlier.head.experiment, ...whereToRun } },
      },
      async begin(loan) {
        const saved = await GridRun.begin(loan, { ...given, experiment: { ...experiment, ...machine.names } });
        for (const note of adjustmentsOf(given, saved.head)) progress.note(note);
        return saved;
      },
      open: (saved) => GridRun.open(saved, localProbes),
      statusOf: runStatus,
      sketch: sketchTo(out, earlier, (own) => runFileParts({ file: runFileOf(own) })),
      async save(own) {
        for (const warning of answerWarnings(own.results)) progress.note(`Warning: ${warning}`);
        const closed = withoutInternals(engineOf(own.model.backend), 'it has no layer curves');
        progress.note(
          own.hasActivations
            ? 'Fitting the layer curves'
            : (closed ?? 'It had no activations, so it has no layer curves.'),
        );
        // Merging fits the curves on all the shards' activations.
        const withActivations = own.spec.shard !== undefined || options.activations === true;
        await saveFile(out, runFileParts(await savedRunOf(own, position, withActivations)));
        progress.note(`Saved ${out}`);
      },
    };
    return carryOut(errand, machine, ledger, progress).finally(() => machine.close());
  }).finally(() => progress.clear());
  if (least !== undefined && !process.exitCode) checkAccuracy(runFileOf(run), least);
}
