// What `train`, `tune` and `study` share.
import { existsSync, mkdirSync, readdirSync, rmdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isTiny } from '../inference/backends/ladder';
import { layoutOf } from '../model/weights';
import { untunedWarnings } from '../runs/grid/answer-warnings';
import { trainingStatus } from '../runs/training/status';
import type { Saved } from '../runs/store';
import { membersOf, type TrainingPlan } from '../runs/training/plan';
import { trainedModels } from '../runs/training/report';
import { Training, type TrainingHead } from '../runs/training/training';
import { Blueprint } from '../training/blueprint';
import type { ModelBytes } from '../training/course';
import { isTuning } from '../training/tuning';
import { assertSameSettings, carryOut, journalOf, unfinishedIn, withJournal, type Errand } from './carry-out';
import { blameInput, InputError } from './errors';
import { localRecipe } from './find-model';
import type { JournalLedger } from './journal-ledger';
import { localProbes, machineFor, placeToRun, type CommandMachine } from './machine';
import { writeFolder } from './model-folder';
import { assertWritableFolder } from './output';
import { printLine } from './print';
import { ProgressLine } from './progress';
import { rememberBase } from './remembered-paths';
import { sharedFiles } from '../training/task-file';
import { rememberTask } from './own-task';
import { assertHasItems, type TaskName } from '../tasks/registry';

/** Where a plan trains, and the plan with its model under the name that is recorded. */
export async function settled(plan: TrainingPlan, progress: ProgressLine): Promise<[TrainingPlan, CommandMachine]> {
  const { recipe, backend } = plan;
  if (!isTuning(recipe)) {
    // It refuses items that are too long.
    const { architecture } = await blameInput('', () => new Blueprint(recipe));
    return [plan, await placeToRun(backend, isTiny(layoutOf(architecture, 32)), {})];
  }
  await blameInput('', () => assertHasItems(recipe.task));
  if (await localRecipe(recipe))
    throw new InputError(`${recipe.model} is a tiny model, and only pretrained ones are tuned. Use train.`);
  const machine = await machineFor({ experiment: { ...recipe, adapter: '', backend }, isNative: true }, true, progress);
  if (machine.names.adapter) {
    await machine.close();
    throw new InputError(`${recipe.model} is an adapter. Tune its base, or merge the two first.`);
  }
  return [{ ...plan, recipe: { ...recipe, model: machine.names.model } }, machine];
}

/** What must stay the same for a training to go on. */
export const planSettings = ({ recipe, seeds, arms }: TrainingPlan) => ({ ...recipe, seeds, arms });

interface Job extends Pick<Errand<Training>, 'save' | 'sketch'> {
  plan: TrainingPlan;
  machine: CommandMachine;
  ledger: JournalLedger | undefined;
  earlier: Saved<TrainingHead> | undefined;
}

export function carryOutTraining({ plan, machine, ledger, earlier, ...writing }: Job, progress: ProgressLine) {
  const errand: Errand<Training> = {
    ...writing,
    earlier: earlier && {
      ...earlier,
      head: { ...earlier.head, plan: { ...earlier.head.plan, backend: plan.backend } },
    },
    begin: () => Training.begin(plan),
    open: (saved) => new Training(saved, { openProbes: localProbes }),
    statusOf: trainingStatus,
  };
  return carryOut(errand, machine, ledger, progress);
}

export interface FolderOptions {
  out: string;
  resume?: boolean;
  withQuestions?: boolean;
}

/** `model` is what an adapter was tuned over, as the command was given it. */
export async function writeModel(
  folder: string,
  files: ModelBytes,
  { task, model }: { task: TaskName; model?: string },
  withQuestions = false,
): Promise<void> {
  writeFolder(folder, sharedFiles(files, task, withQuestions));
  rememberTask(task);
  if (model) await rememberBase(files, model);
}

/** What a user should know before passing on a model of a question file. */
function privacyNote({ recipe }: TrainingPlan, withQuestions = false): string | undefined {
  if (recipe.ownTask?.source !== 'question file') return undefined;
  if (withQuestions) return 'The folder holds the questions and their answers.';
  const words = isTuning(recipe) ? '' : ' Its vocabulary has their words.';
  return `The folder holds hashes of the questions, and not the questions.${words} Elsewhere, run it with --task.`;
}

/** Writes each seed's model, with what `finish` makes of its files, and prints a line of JSON for it. */
export async function trainIntoFolder(
  given: TrainingPlan,
  { out, resume, withQuestions }: FolderOptions,
  finish: (files: ModelBytes, training: Training) => ModelBytes = (files) => files,
): Promise<void> {
  const folderOf = (seed: number) => (given.seeds > 1 ? join(out, `seed-${seed}`) : out);
  const inFolder = join(out, 'training');
  // A journal holds the tests' questions.
  const isPrivate = given.recipe.ownTask?.source === 'question file' && !withQuestions;
  const journalled = isPrivate && !existsSync(journalOf(inFolder)) ? resolve(out) : inFolder;
  const isResumed = resume && existsSync(journalOf(journalled));
  for (const { seed } of isResumed ? [] : membersOf(given)) assertFree(folderOf(seed));
  const progress = new ProgressLine();
  const [plan, machine] = await settled(given, progress);
  const made = mkdirSync(out, { recursive: true });

  async function save(training: Training) {
    if (training.head.base)
      for (const warning of untunedWarnings(training.results)) progress.note(`Warning: ${warning}`);
    // What a failed training leaves is no use as a model.
    const models = trainedModels(training).filter(({ report }) => report.complete || training.status !== 'failed');
    for (const { files = {}, report } of models) {
      await writeModel(folderOf(report.seed), finish(files, training), given.recipe, withQuestions);
      progress.note(`Saved ${folderOf(report.seed)}`);
    }
    const note = models.length > 0 && privacyNote(plan, withQuestions);
    if (note) progress.note(note);
    for (const { report } of models) await printLine(report);
  }
  await withJournal(journalled, async (ledger) => {
    const earlier = isResumed ? await unfinishedIn<TrainingHead>(ledger, Training.kind) : undefined;
    if (earlier) assertSameSettings(planSettings(plan), planSettings(earlier.head.plan), out);
    await carryOutTraining({ plan, machine, ledger, earlier, save }, progress);
  }).finally(async () => {
    progress.clear();
    await machine.close();
    if (made && readdirSync(out).length === 0) rmdirSync(out);
  });
}

/** Before training, so that the model has somewhere to go and replaces nothing. */
function assertFree(folder: string): void {
  assertWritableFolder(folder);
  if (existsSync(folder) && readdirSync(folder).some((name) => /^(config|tokenizer)|\.safetensors$/.test(name))) {
    throw new InputError(`${folder} already holds a model. Choose another folder with --out.`);
  }
}
