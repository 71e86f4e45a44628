// A model knows its training questions by their hashes, so that no later edit of their file makes tests of them.
import { hexHash } from '../../stats/random';
import { addOwnTask, ownTaskOf, type TaskName } from '../registry';
import { hashOf, sideKeyFor, type Asked, type OwnCell } from './outline';

const keyOf = sideKeyFor('question file');
const byTask = new Map<TaskName, Set<string>>();

/** The same for every spelling. */
export function questionHash(question: string): string {
  const key = keyOf(question);
  return [hexHash(key), hexHash(`${key} again`)].map((half) => half.padStart(8, '0')).join('');
}

export function addTrainedHashes(task: TaskName, hashes: string[]): void {
  byTask.set(task, new Set(hashes));
}

/** Those that a model of this task may have been trained on. Undefined for a task that is no file, or not known. */
export function trainedHashes(task: TaskName | undefined): Set<string> | undefined {
  const own = task === undefined || byTask.has(task) ? undefined : ownTaskOf(task);
  if (task && own?.outline.source === 'question file')
    addTrainedHashes(
      task,
      own.cells.flatMap(({ training }) => training.map(({ question }) => questionHash(question))),
    );
  return task === undefined ? undefined : byTask.get(task);
}

export function sharesQuestions(task: TaskName | undefined, trainedOn: TaskName): boolean {
  const hashes = trainedHashes(trainedOn);
  const { cells = [] } = (hashes && ownTaskOf(task ?? '')) ?? {};
  return cells.some(({ training }) => training.some(({ question }) => hashes?.has(questionHash(question))));
}

const derived = new Map<string, TaskName>();

/**
 * The task to ask of a model that was tuned on `trainedOn`. Where the two share questions, its tests are only those
 * that the model never saw: as many as before, or with `askAll` all of them.
 */
export function unseenTask(task: TaskName, trainedOn: TaskName | undefined, askAll = false): TaskName {
  const own = ownTaskOf(task);
  const hashes = task === trainedOn ? undefined : trainedHashes(trainedOn);
  if (own?.outline.source !== 'question file' || !hashes) return task;
  const id = `${task} ${trainedOn} ${askAll}`;
  const known = derived.get(id);
  if (known) return known;

  const isSeen = ({ question }: Asked) => hashes.has(questionHash(question));
  const leaks = own.cells.some(({ test, training }) => test.some(isSeen) || (askAll && training.some(isSeen)));
  const cells = own.cells.map((cell): OwnCell => {
    const all = [...cell.test, ...cell.training];
    const test = new Set(all.filter((asked) => !isSeen(asked)).slice(0, askAll ? Infinity : cell.test.length));
    return { ...cell, test: [...test], training: all.filter((asked) => !test.has(asked) && !askAll) };
  });
  if (cells.every(({ test }) => test.length === 0))
    throw new Error(`This model was trained on every question of “${own.outline.title}”, so none is left to ask.`);
  const types = own.outline.types.map((type, place) => {
    const ofType = cells.filter((cell) => cell.type === place + 1);
    const kept = ofType.map(({ test }) => test.length);
    return { ...type, kept, all: askAll ? kept : type.all };
  });
  const title = `${own.outline.title.slice(0, 50)}, unseen`;
  const name = leaks ? addOwnTask({ outline: { ...own.outline, title, types, hash: hashOf(cells) }, cells }) : task;
  derived.set(id, name);
  return name;
}
