// A model knows its training questions by their hashes, so that no later edit of their file makes tests of them.
import { hexHash } from '../../stats/random';
import { addOwnTask, ownTaskOf, type TaskName } from '../registry';
import { hashOf, sideKeyFor, type Asked, type OwnCell } from './outline';

const keyOf = sideKeyFor('question file');
const byTask = new Map<TaskName, Set<string>>();

/** What a file may put around a question. An edit may add either, or take it away. */
const FRAMES = [[], ['context'], ['options'], ['context', 'options']] as const;
type Frame = (typeof FRAMES)[number];
type Parts = { question: string; context?: string; options?: string };

function partsOf(text: string): Parts {
  const [, passage = '', asked = text] = /^Context: ([\s\S]*)\nQuestion: ([\s\S]*)$/.exec(text) ?? [];
  const [question, ...options] = /\nA\. [\s\S]*\nB\. /.test(asked) ? asked.split(/\n[A-Z]\. /) : [asked];
  // The reader adds these lines where other rows call for them.
  const context = passage.replace(/^(type|length): .*$/gim, '').trim();
  return { question, context: context || undefined, options: options.sort().join('\n') || undefined };
}

/** Of a question that was trained on in one frame, as far as it shows in another. It is the same for every spelling. */
function hashIn(parts: Parts, trained: Frame, asked: Frame): string {
  const shared = trained.filter((part) => asked.some((other) => other === part));
  const key = keyOf([parts.question, ...trained, ...shared.flatMap((part) => [part, parts[part]])].join(' | '));
  return [hexHash(key), hexHash(`${key} again`)].map((half) => half.padStart(8, '0')).join('');
}

const frameOf = ({ context, options }: Parts) => FRAMES[(context ? 1 : 0) + (options ? 2 : 0)];

function hashesOf(question: string): string[] {
  const parts = partsOf(question);
  return FRAMES.map((asked) => hashIn(parts, frameOf(parts), asked));
}

/** Whether it agrees with a trained question in every part that both have. */
export function isTrained(question: string, hashes: ReadonlySet<string>): boolean {
  const parts = partsOf(question);
  return FRAMES.some((trained) => hashes.has(hashIn(parts, trained, frameOf(parts))));
}

export function addTrainedHashes(task: TaskName, hashes: string[]): void {
  byTask.set(task, new Set(hashes));
}

/** Those that a model of this task may have been trained on. Undefined for a task that is no file, or not known. */
export function trainedHashes(task: TaskName | undefined): Set<string> | undefined {
  const ownTask = task === undefined || byTask.has(task) ? undefined : ownTaskOf(task);
  if (task && ownTask?.outline.source === 'question file')
    addTrainedHashes(
      task,
      ownTask.cells.flatMap(({ training }) => training.flatMap(({ question }) => hashesOf(question))),
    );
  return task === undefined ? undefined : byTask.get(task);
}

export function sharesQuestions(task: TaskName | undefined, trainedOn: TaskName): boolean {
  const hashes = trainedHashes(trainedOn);
  const { cells = [] } = (hashes && ownTaskOf(task ?? '')) ?? {};
  return cells.some(({ training }) => training.some(({ question }) => hashes && isTrained(question, hashes)));
}

const derived = new Map<string, TaskName>();

/**
 * The task to ask of a model that was tuned on `trainedOn`. Where the two share questions, its tests are only those
 * that the model never saw: as many as before, or with `askAll` all of them.
 */
export function unseenTask(task: TaskName, trainedOn: TaskName | undefined, askAll = false): TaskName {
  const ownTask = ownTaskOf(task);
  const hashes = task === trainedOn ? undefined : trainedHashes(trainedOn);
  if (ownTask?.outline.source !== 'question file' || !hashes) return task;
  const id = `${task} ${trainedOn} ${askAll}`;
  const known = derived.get(id);
  if (known) return known;

  const isSeen = ({ question }: Asked) => isTrained(question, hashes);
  const leaks = ownTask.cells.some(({ test, training }) => test.some(isSeen) || (askAll && training.some(isSeen)));
  const cells = ownTask.cells.map((cell): OwnCell => {
    const all = [...cell.test, ...cell.training];
    const test = new Set(all.filter((asked) => !isSeen(asked)).slice(0, askAll ? Infinity : cell.test.length));
    return { ...cell, test: [...test], training: all.filter((asked) => !test.has(asked) && !askAll) };
  });
  if (cells.every(({ test }) => test.length === 0))
    throw new Error(`This model was trained on every question of “${ownTask.outline.title}”, so none is left to ask.`);
  const types = ownTask.outline.types.map((type, place) => {
    const ofType = cells.filter((cell) => cell.type === place + 1);
    const kept = ofType.map(({ test }) => test.length);
    return { ...type, kept, all: askAll ? kept : type.all };
  });
  const title = `${ownTask.outline.title.slice(0, 50)}, unseen`;
  const name = leaks ? addOwnTask({ outline: { ...ownTask.outline, title, types, hash: hashOf(cells) }, cells }) : task;
  derived.set(id, name);
  return name;
}
