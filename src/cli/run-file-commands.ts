import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { assertResults, importFile } from '../formats/import';
import { modelInResults } from '../formats/lm-eval/samples';
import { lmEvalTask } from '../formats/lm-eval/task';
import { mergeShards } from '../formats/merge';
import { answeredIn } from '../formats/run-file';
import { RUN_LIMITS, runFileParts, type SavedRun } from '../formats/saved-run';
import { activationsFile, cellsCsv, itemsCsv, studyCsv } from '../formats/tables';
import { describeRun } from '../experiments/describe';
import { measuresOf } from '../analysis/tally';
import { compareRuns } from '../analysis/compare';
import { pooled } from '../analysis/arms';
import { armsOf, studyOf } from '../analysis/study';
import { counted } from '../text/units';
import { checkAccuracy, leastAccuracy } from './accuracy-check';
import { blameInput, InputError } from './errors';
import { localProbes } from './machine';
import { assertWritable, assertWritableFolder, saveFile, saveFolder } from './output';
import { taskFrom } from './own-task';
import { printLine } from './print';
import { readBytes } from './read-input';
import { readOwn, readRun, reportsOn } from './read-results';
import { specFrom, type SpecOptions } from './run-settings';
import { checkupPage } from '../figures/checkup-page';
import { boardOf, modelScores } from '../analysis/board';
import { BOARD_EXPORTS } from '../figures/board-exports';
import { provenanceLine, studyProvenance } from '../figures/provenance';
import { htmlReport, runCurve, runHeatmap } from '../figures/run-report';
import { plotlyJson, standaloneSvg } from '../figures/standalone';
import { TARGETS } from '../probes/curve';
import { Checkup } from '../jobs/checkup';
import { changesOf, regressionOf } from '../analysis/checkup/changes';
import { assertNoRegression, readCheckupFile } from './check-command';
import { TrainingStudy } from '../jobs/training/training-study';

export const FIGURES = ['heatmap', ...TARGETS];

function figureFile({ file }: SavedRun, name: string, write: typeof plotlyJson): string {
  const curve = file.curves.find(({ target }) => target === name);
  if (name !== 'heatmap' && !curve?.points.length)
    throw new Error(`It has no probe for ${name}. ${curve?.missing ?? ''}`);
  return write(curve ? runCurve(file, curve) : runHeatmap(file), provenanceLine(file.model, file.experiment.seed));
}

const EXPORTS = new Map<string, (saved: SavedRun, figure: string) => string | Uint8Array>([
  ['items', ({ file }) => itemsCsv(file)],
  ['cells', ({ file }) => cellsCsv(file)],
  ['activations', activationsFile],
  ['html', ({ file }) => htmlReport(file)],
  ['svg', (saved, figure) => figureFile(saved, figure, standaloneSvg)],
  ['plotly', (saved, figure) => figureFile(saved, figure, plotlyJson)],
]);
const STUDY_EXPORTS = ['items', 'cells', ...Object.keys(BOARD_EXPORTS)];
export const EXPORT_KINDS = [...new Set([...EXPORTS.keys(), ...STUDY_EXPORTS])];

function studyFile(study: TrainingStudy, kind: string): string {
  if (kind === 'items' || kind === 'cells') return studyCsv(study, kind);
  if (!STUDY_EXPORTS.includes(kind))
    throw new Error(`It is a study, which is exported as ${STUDY_EXPORTS.join(', ')}.`);
  const { plan, checkpoints, latestBackend } = study;
  const board = boardOf(plan, modelScores(plan, checkpoints));
  return BOARD_EXPORTS[kind as keyof typeof BOARD_EXPORTS]({
    plan,
    board,
    provenance: studyProvenance(plan, latestBackend),
  });
}

export async function printReport(path: string): Promise<void> {
  for (const report of await reportsOn(path)) await printLine(report);
}

/** Two runs are compared whatever they are. More must be the seeds of two settings, which are pooled. */
export async function printComparison(
  paths: string[],
  { measure, failOnRegression }: { measure: string; failOnRegression?: boolean },
): Promise<void> {
  const first = await readOwn(paths[0]);
  if (first.job?.entry.kind === Checkup.kind) {
    if (paths.length !== 2) throw new InputError('Give two checkups, the earlier one first.');
    const a = new Checkup(first.job, localProbes);
    const b = await readCheckupFile(paths[1]);
    const tasks = await blameInput(paths.join(' and '), () => changesOf(a, b));
    await printLine({ tasks, regression: regressionOf(tasks, b) });
    if (failOnRegression) assertNoRegression(tasks, b);
    return;
  }
  if (failOnRegression) throw new InputError('--fail-on-regression is for checkups. For a run, use --min-accuracy.');
  const runs = [];
  for (const path of paths) runs.push(answeredIn((await readRun(path, path === paths[0] ? first : undefined)).file));
  const arms = [...armsOf(studyOf(runs)).values()].map(pooled);
  if (arms.length !== 2)
    throw new InputError(`These runs have ${counted(arms.length, 'setting')} besides their seeds. Give runs of two.`);
  const [a, b] = arms;
  const measures = measuresOf(a.spec.experiment.task);
  if (!measures.includes(measure))
    throw new InputError(`--measure is "${measure}", but must be one of ${measures.join(', ')}.`);
  await printLine(await blameInput(paths.join(' and '), () => compareRuns(a, b, measure)));
}

export async function mergeRuns(
  paths: string[],
  options: { out: string; activations?: boolean; minAccuracy?: string },
): Promise<void> {
  const least = leastAccuracy(options.minAccuracy);
  assertWritable(options.out, paths);
  const shards: Parameters<typeof mergeShards>[0] = [];
  for (const name of paths) shards.push({ name, ...(await readRun(name)) });
  const { file, activations } = await blameInput('', () => mergeShards(shards));
  await saveFile(options.out, runFileParts({ file, activations: options.activations ? activations : undefined }));
  console.error(`Saved ${options.out}`);
  if (least !== undefined) checkAccuracy(file, least);
}

export async function exportRun(
  path: string,
  { as: kind, out, figure }: Record<'as' | 'out' | 'figure', string>,
): Promise<void> {
  if (!EXPORT_KINDS.includes(kind))
    throw new InputError(`--as is "${kind}", but must be one of ${EXPORT_KINDS.join(', ')}.`);
  if (!FIGURES.includes(figure))
    throw new InputError(`--figure is "${figure}", but must be one of ${FIGURES.join(', ')}.`);
  assertWritable(out, [path]);
  const imported = await readOwn(path);
  if (imported.job?.entry.kind === Checkup.kind) {
    if (kind !== 'html') throw new InputError(`${path} is a checkup, which is exported as html alone.`);
    return saveFile(out, checkupPage(new Checkup(imported.job, localProbes)));
  }
  if (imported.job?.entry.kind === TrainingStudy.kind) {
    const training = new TrainingStudy(imported.job, { openProbes: localProbes });
    return saveFile(out, await blameInput(path, () => studyFile(training, kind)));
  }
  const write = EXPORTS.get(kind);
  if (!write) throw new InputError(`${path} is a run, which is exported as ${[...EXPORTS.keys()].join(', ')}.`);
  const saved = await readRun(path, imported);
  await saveFile(out, await blameInput(path, () => write(saved, figure)));
}

export async function exportTask(path: string | undefined, options: SpecOptions & { out: string }): Promise<void> {
  const { out } = options;
  assertWritableFolder(out);
  const spec = await specFrom(path, options);
  const { name, files, command, changes } = await blameInput('', () => lmEvalTask(spec));
  // Another task's YAML there would then load these items.
  const taken =
    !existsSync(join(out, `${name}.yaml`)) && Object.keys(files).find((file) => existsSync(join(out, file)));
  if (taken) throw new InputError(`${out} already holds a file ${taken}. Choose another folder with --out.`);
  await saveFolder(out, files);
  for (const change of changes) console.error(change);
  await printLine({ task: name, folder: out, command });
}

/** lm-eval writes `results_TIME.json` beside `samples_TASK_TIME.jsonl`. */
function modelBeside(samples: string): string | undefined {
  const results = join(dirname(samples), basename(samples).replace(/^samples_.*_([^_]+)\.jsonl$/, 'results_$1.json'));
  return basename(results) !== basename(samples) && existsSync(results)
    ? modelInResults(readFileSync(results, 'utf8'))
    : undefined;
}

export async function importRuns(
  path: string,
  options: { out: string; model?: string; task?: string; all?: boolean },
): Promise<void> {
  if (options.task) await taskFrom(options.task);
  const { out, model = modelBeside(path), all } = options;
  const bytes = await readBytes(path, RUN_LIMITS.bytes);
  const imported = await blameInput(path, () => importFile(basename(path), bytes, { model }));
  const { runs: usual, variants = [] } = imported;
  if (imported.model) throw new InputError(`${path} holds a model. Unpack it, and give its folder to run --model.`);
  if (imported.job) throw new InputError(`${path} needs no import: report and the page open it as it is.`);
  await blameInput(path, () => assertResults(imported));
  const runs = all ? [...usual, ...variants.map((file) => ({ file }))] : usual;
  if (runs.length === 0) throw new InputError(`${path} holds items, and no answers. Ask them with run --items.`);
  const isFile = out.endsWith('.json');
  if (isFile && runs.length > 1) throw new InputError(`${path} holds ${runs.length} runs, so --out must be a folder.`);
  if (isFile) assertWritable(out, [path]);
  else {
    assertWritableFolder(out);
    mkdirSync(out, { recursive: true });
  }
  const used = new Set<string>();
  for (const saved of runs) {
    const { title } = describeRun(answeredIn(saved.file));
    let name = title.toLowerCase().replace(/[^\p{L}\p{N}.]+/gu, '-');
    while (used.has(name)) name += '-again';
    used.add(name);
    const file = isFile ? out : join(out, `${name}.run.json`);
    await saveFile(file, runFileParts(saved));
    await printLine({ file, title, note: saved.file.model.backend.reason });
  }
}
