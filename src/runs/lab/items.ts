import type { DecodeRequest } from '../../inference/request';
import { seededRandom } from '../../stats/random';
import { judge, keySpans, type Verdict } from '../../tasks/questions/judge';
import { LETTERS, type Question, type QuestionSet } from '../../tasks/questions/question-set';
import { candidatesOf, chanceOf, questionText } from '../../tasks/questions/wording';
import { isContent, wordsOf, type Span } from '../../tasks/scoring/words';
import { TASKS, type TaskName } from '../../tasks/registry';
import { withInstructions, type Prompt, type PromptSettings } from '../../tasks/task';
import type { Recipe } from '../../training/recipe';
import { taskExperiment } from '../grid/presets';
import { chanceIn, decodeRequest } from '../grid/requests';
import { firstItems } from '../grid/schedule';
import { trainedExperiment } from '../grid/trained';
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

export function questionPrompt(asked: Question, { layout, instructions }: PromptSettings): Prompt {
  const text = questionText(asked);
  const wording = layout === 'chat' ? { text, replyOpening: ANSWER_CUE } : { text: `${text}\n${ANSWER_CUE}` };
  return withInstructions({ ...wording, stops: ['\n'], endings: ['\n', '.'] }, instructions);
}

export function drawQuestions(set: QuestionSet, settings: LabSettings): Drawn {
  const { seed, perSet, maxTokens, answerMode } = settings;
  const questions = seededRandom(seed, 'questions').shuffled(set.questions).slice(0, perSet);
  const kin = kinships(set.name, questions);
  const items = questions.map((asked, index) => {
    const { question, context, choices, answers, type, length } = asked;
    const { stops, endings, ...prompt } = questionPrompt(asked, settings);
    const named = answerMode === 'choice' ? candidatesOf(asked, set) : undefined;
    // Sorted, so that a tie does not go to the right one.
    const candidates = named && (choices ? LETTERS.slice(0, choices.length) : named.toSorted());
    const form = wordsOf(question).at(0)?.key ?? '';
    const answerClass = (choices ? LETTERS[choices.indexOf(answers[0])] : answers[0]).toLowerCase();
    const about = { type, length, form, context, question, choices, answers, answerClass };
    return {
      facts: { ...about, keys: keySpans(asked), chance: chanceOf(asked, set) },
      kin: kin[index],
      request: { id: '', prompt, maxTokens, ...(candidates ? { candidates, endings } : { stops }) },
      gold: { text: (named ?? answers)[0], at: 0 },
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
      facts: { ...about, context, question, keys: keySpans({ question }), chance: chanceIn(item, experiment) },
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
