import type { DecodeRequest } from '../../engine/decoding/request';
import { seededRandom } from '../../stats/random';
import { judge, keySpans, type Verdict } from '../../tasks/questions/judge';
import type { QuestionSet } from '../../tasks/questions/question-set';
import { isContent, wordsOf, type Span } from '../../tasks/scoring/words';
import { TASKS, type TaskName } from '../../tasks/registry';
import { withInstructions } from '../../tasks/task';
import type { Recipe } from '../../training/recipe';
import { taskExperiment } from '../presets';
import { decodeRequest } from '../requests';
import { firstItems } from '../schedule';
import { trainedExperiment } from '../trained';
import { kinships } from './groups';
import { ANSWER_CUE, type LabSettings } from './settings';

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
  answers: string[];
  /** The gold answer, in a set that has only a few. */
  answerClass?: string;
}

export interface LabItem {
  facts: ItemFacts;
  request: DecodeRequest;
  /** The right response, and where in it the token for the logit lens is. */
  gold: { text: string; at: number };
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

export function drawQuestions(set: QuestionSet, { seed, perSet, layout, instructions, maxTokens }: LabSettings): Drawn {
  const questions = seededRandom(seed, 'questions').shuffled(set.questions).slice(0, perSet);
  const kin = kinships(set.name, questions);
  const items = questions.map((asked, index) => {
    const { question, context, answers, type, length } = asked;
    const text = `${context ? `Context: ${context}\n` : ''}Question: ${question}`;
    const wording = layout === 'chat' ? { text, replyOpening: ANSWER_CUE } : { text: `${text}\n${ANSWER_CUE}` };
    const { stops, ...prompt } = withInstructions({ ...wording, stops: ['\n'], endings: [] }, instructions);
    const [form, answerClass] = [wordsOf(question).at(0)?.key ?? '', answers[0].toLowerCase()];
    return {
      facts: { type, length, form, context, question, keys: keySpans(asked), answers, answerClass },
      kin: kin[index],
      request: { id: '', prompt, stops, maxTokens },
      gold: { text: answers[0], at: 0 },
      judge: (response: string) => judge(asked, set, response),
    };
  });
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

/** A task's exact answer is all of its response after any scratchpad. */
function afterSteps(response: string): Span | undefined {
  const start = /^.*answer:\s*/s.exec(response)?.[0].length ?? 0;
  return start < response.length ? { start, end: response.length } : undefined;
}

/** As the Run view would ask it by default. */
export async function drawTask(name: TaskName, { model, seed, perSet }: LabSettings, recipe?: Recipe): Promise<Drawn> {
  const task = TASKS[name];
  const experiment = { ...(recipe ? trainedExperiment(model, recipe) : taskExperiment(name)), seed };
  const drawn = await firstItems(experiment, perSet);

  const items = drawn.map((item) => {
    const isPremises = 'hypothesis' in item;
    const [question, context] = isPremises ? [item.hypothesis, item.knowledgeBase.join(', ')] : [item.question];
    const text = task.gold(item);
    // Nearly every proof opens with "all", so the lens follows its first term.
    const at = (isPremises ? wordsOf(text).find(isContent) : afterSteps(text))?.start ?? 0;
    const type = task.types[item.type - 1].name;
    const about = { type, length: item.length, form: task.form(item), answers: [text], answerClass: text.slice(at) };
    return {
      facts: { ...about, context, question, keys: keySpans({ question }) },
      kin: [`base ${name} ${item.base}`],
      request: decodeRequest(item, experiment),
      gold: { text, at },
      judge: (response: string) => ({ correct: task.score(item, response).correct, span: afterSteps(response) }),
    };
  });
  const types = task.types.filter(({ type }) => experiment.types.includes(type)).map((type) => type.name);
  const hides = name === 'premise-selection' ? 'the hypothesis’s terms' : 'content words';
  return { set: { origin: 'Generated in this tab.', hides, lengthTitle: task.lengthTitle, types }, items };
}
