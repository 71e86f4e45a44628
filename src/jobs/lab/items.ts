import type { DecodeRequest } from '../../inference/request';
import { seededRandom } from '../../stats/random';
import type { QuestionSet } from '../../tasks/questions/question-set';
import { questionTask } from '../../tasks/questions/question-task';
import { TASKS, type TaskName } from '../../tasks/registry';
import type { Span } from '../../tasks/scoring/words';
import type { AnswerSettings, Task, Verdict } from '../../tasks/task';
import type { Recipe } from '../../training/recipe';
import { taskExperiment } from '../../experiments/presets';
import { requestOf } from '../../experiments/requests';
import { firstItems } from '../../experiments/schedule';
import { trainedExperiment } from '../../experiments/trained';
import { kinships } from './groups';
import type { LabSettings } from './settings';

/** What is known of an item before the model reads it. */
export interface ItemFacts {
  id: string;
  set: string;
  group: string;
  type?: string;
  length?: number;
  /** Of its context and question. It stands in where a set has no lengths. */
  words: number;
  /** What its wording gives away. */
  form: string;
  context?: string;
  question: string;
  /** The exact question tokens, as spans of `question`. */
  keys: Span[];
  choices?: string[];
  answers: string[];
  /** Of a right answer by guessing, where the answers are few. */
  chance?: number;
  /** The gold answer, in a set that has only a few. */
  answerClass?: string;
}

export interface LabItem {
  facts: ItemFacts;
  request: DecodeRequest;
  /** Where in the request's gold response the token for the logit lens is. */
  lensAt: number;
  judge(response: string): Verdict;
}

export interface PlannedSet {
  name: string;
  origin: string;
  /** Says which question tokens knockout hides. */
  hides: string;
  /** What its lengths count, if it has any. */
  lengthTitle?: string;
  /** Its types, in their own order. */
  types: string[];
}

/** One set's items, before they have names and groups. `kin` is what an item may share with others. */
export interface Drawn {
  set: Omit<PlannedSet, 'name'>;
  items: (Omit<LabItem, 'facts'> & { facts: Omit<ItemFacts, 'id' | 'set' | 'group' | 'words'>; kin: string[] })[];
}

function drawnItem<I>(task: Task<I>, item: I, settings: AnswerSettings, place: Partial<ItemFacts>, kin: string[]) {
  const { lensAt, ...parts } = task.parts(item);
  const about = { form: task.form(item), question: task.question(item), chance: task.guessingChance(item, settings) };
  return {
    facts: { ...place, ...about, ...parts },
    kin,
    request: { ...requestOf(task, item, '', settings), gold: task.gold(item) },
    lensAt,
    judge: (response: string) => task.judge(item, response),
  };
}

export function drawQuestions(set: QuestionSet, settings: LabSettings): Drawn {
  const { seed, perSet, maxTokens, answerMode = 'free' } = settings;
  const questions = seededRandom(seed, 'questions').shuffled(set.questions).slice(0, perSet);
  const task = questionTask(set, answerMode, maxTokens);
  const kin = kinships(set.name, questions);
  const asking = { ...settings, answerMode, choices: Infinity, maxTokens: 'auto' as const };
  const items = questions.map((asked, index) =>
    drawnItem(task, asked, asking, { type: asked.type, length: asked.length }, kin[index]),
  );
  const withSpans = questions.filter(({ spans }) => spans).length;
  const hides =
    withSpans === 0
      ? 'content words'
      : withSpans === questions.length
        ? 'given spans'
        : 'given spans, or else content words';
  const types = [...new Set(questions.flatMap(({ type }) => type ?? []))].sort((a, b) =>
    a.localeCompare(b, 'en', { numeric: true }),
  );
  const lengthTitle = questions.every(({ length }) => length !== undefined) ? 'Length' : undefined;
  return { set: { origin: set.origin, hides, lengthTitle, types }, items };
}

/** As the Run view would ask it by default. */
export async function drawTask(name: TaskName, { model, seed, perSet }: LabSettings, recipe?: Recipe): Promise<Drawn> {
  const task = TASKS[name];
  const experiment = { ...(recipe ? trainedExperiment(model, recipe) : taskExperiment(name)), seed };
  const items = (await firstItems(experiment, perSet)).map((item) => {
    const place = { type: task.types[item.type - 1].name, length: item.length };
    return drawnItem(task, item, experiment, place, [`base ${name} ${item.base}`]);
  });
  const types = task.types.filter(({ type }) => experiment.types.includes(type)).map((type) => type.name);
  const { phrases, lengthTitle } = task;
  return { set: { origin: 'Generated from the seed.', hides: phrases.keys, lengthTitle, types }, items };
}
