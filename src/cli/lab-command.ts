import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { AXES, DEFAULT_FOCUS } from '../runs/lab/analyses';
import { assertRunnable, sourceName, type LabSource } from '../runs/lab/plan';
import { LAB_DEFAULTS, parseLabSettings, TINY_PER_SET } from '../runs/lab/settings';
import { presetExperiment } from '../runs/grid/presets';
import { setOf } from '../tasks/questions/files/questions';
import { GENERATED_NAMES } from '../tasks/questions/generated';
import { TASK_NAMES } from '../tasks/registry';
import { counted } from '../text/units';
import { blameInput, InputError } from './errors';
import { localRecipe } from './find-model';
import { givenSettings, LAB_FLAGS, type Options } from './flags';
import { readQuestionFile } from './question-file';
import { runInPage } from './run-in-page';

export type LabOptions = Options & { out: string; axis?: string; scope?: string; skipBadRows?: boolean };

/** A file, a synthetic set or a task, and after a colon how many of its questions to ask. */
async function sourceOf(word: string, { skipBadRows }: LabOptions): Promise<LabSource> {
  const [, name = word, digits] = (!existsSync(word) && /^(.+):(\d+)$/.exec(word)) || [];
  const count = digits ? Number(digits) : undefined;
  const [id, task] = [GENERATED_NAMES.find((known) => known === name), TASK_NAMES.find((known) => known === name)];
  if (!existsSync(name)) {
    if (id) return { kind: 'generated', id, count };
    if (task) return { kind: 'task', task, count };
    throw new InputError(`"${name}" is no file, and none of ${[...GENERATED_NAMES, ...TASK_NAMES].join(', ')}.`);
  }
  const { questions, reading } = await readQuestionFile(name, { skipBadRows });
  return { kind: 'set', set: setOf(questions, reading, basename(name)), count };
}

/** Runs the probe lab in the real page, and saves what it finds. */
export async function labCommand(words: string[], options: LabOptions, appDirectory: string): Promise<void> {
  const given = await givenSettings(options, {}, LAB_FLAGS);
  const { model, adapter, bits, backend } = presetExperiment();
  const recipe = typeof given.settings.model === 'string' ? await localRecipe(given.settings.model) : undefined;
  const defaults = {
    ...LAB_DEFAULTS,
    model,
    adapter,
    bits,
    backend,
    ...(recipe && { bits: 32, perSet: TINY_PER_SET }),
  };
  const settings = await blameInput('', () => parseLabSettings({ ...defaults, ...given.settings }, given.nameOf));

  const sources: LabSource[] = [];
  for (const word of words.length > 0 ? words : recipe ? [recipe.task] : GENERATED_NAMES)
    sources.push(await sourceOf(word, options));
  await blameInput('', () => assertRunnable(sources, settings, recipe));

  const { scope = '', axis: axisName = sources.length > 1 ? 'set' : 'type' } = options;
  const axis = AXES.find((known) => known === axisName);
  if (!axis) throw new InputError(`--axis is "${axisName}", but must be one of ${AXES.join(', ')}.`);
  const names = sources.map(sourceName);
  if (scope && !names.includes(scope))
    throw new InputError(`--scope is "${scope}", but must be one of ${names.join(', ')}.`);
  const focus = { ...DEFAULT_FOCUS, site: settings.sites[0], axis, scope };

  const { leftOut = [] } = await runInPage(
    { settings, isModelGiven: 'model' in given.settings, out: options.out, appDirectory },
    (page, served) => ({
      ended: page.evaluate((job) => window.lengthwise.lab.run(job), { settings: served, sources }),
      status: () => page.evaluate(() => window.lengthwise.lab.status()),
      stop: () => page.evaluate(() => window.lengthwise.lab.stop()),
      download: () => page.evaluate((shown) => window.lengthwise.lab.download(shown), focus),
    }),
  );
  if (leftOut.length > 0 && !options.skipBadRows) {
    throw new Error(
      `The results are saved, but lack ${counted(leftOut.length, 'question')} that the model cannot fit. --skip-bad-rows accepts that.`,
    );
  }
}
