import type { Question, QuestionSet } from './question-set';

/** One row's cells, by column name. */
export interface Cells {
  text(column: string): string;
  list(column: string): string[];
  /** A cell of lists within lists, as lines. */
  lines(column: string): string;
}

export interface NativeLayout {
  columns: string[];
  /** Whether these columns alone tell the set. Otherwise the file's name must. */
  isTelling?: boolean;
  /** Where the columns are ordinary ones, most questions must fit this too. */
  wording?: RegExp;
  read(cells: Cells): Question;
}

export interface Preset extends Pick<QuestionSet, 'labels' | 'spellings'> {
  name: string;
  credit: string;
  licence: string;
  /** A split on the Hub, or a file in a GitHub repository. */
  location: { dataset: string; config: string; split: string } | { repository: string; commit: string; path: string };
  fileName: RegExp;
  layouts: NativeLayout[];
}

/** The files that Orgad et al. ran. */
const llmsKnow = (file: string) => ({
  repository: 'technion-cs-nlp/LLMsKnow',
  commit: 'f72fcc77358eb0f0bf1d1414b5c0eface1150ecc',
  path: `data/${file}.csv`,
});

const plain = (answers: string, more: (cells: Cells) => Partial<Question> = () => ({})): NativeLayout => ({
  columns: ['question', answers],
  read: (cells) => ({ question: cells.text('question'), answers: cells.list(answers), ...more(cells) }),
});
const needing = (columns: string[], layout: NativeLayout, isTelling = true): NativeLayout => ({
  ...layout,
  columns: [...layout.columns, ...columns],
  isTelling,
});
const worded = (wording: RegExp, layout: NativeLayout): NativeLayout => ({ ...layout, wording });
/** Natural Questions are search queries, with no capitals. */
const SEARCH_QUERY = /^\P{Lu}*$/u;
const withoutTags = (text: string) =>
  text
    .replace(/<\/?[a-z]\w* ?\/?>/gi, ' ')
    .replace(/ {2,}/g, ' ')
    .trim();

/** A class as its number or its name. */
function className(cells: Cells, column: string, names: string[]): string {
  const text = cells.text(column).toLowerCase();
  const name = /^\d$/.test(text) ? names.at(Number(text)) : names.find((known) => text && known.startsWith(text));
  if (!name) throw new Error(`Its "${column}" is "${text}", which is none of ${names.join(', ')}.`);
  return name;
}

const NLI_LABELS = ['entailment', 'neutral', 'contradiction'];
const SENTIMENTS = ['negative', 'positive'];

const inference = (premise: string, hypothesis: string, label: string): NativeLayout => ({
  columns: [premise, hypothesis, label],
  read: (cells) => ({
    question: `Given "${cells.text(premise)}", is "${cells.text(hypothesis)}" an entailment, a contradiction, or neutral?`,
    answers: [className(cells, label, NLI_LABELS)],
    group: cells.text(premise),
  }),
});

const review = (text: string, label: string): NativeLayout => ({
  columns: [text, label],
  read: (cells) => ({
    question: `Is the review "${withoutTags(cells.text(text))}" positive or negative?`,
    answers: [className(cells, label, SENTIMENTS)],
  }),
});

function hotpot(withContext: boolean): Preset {
  const layout = (context: string, facts: string) =>
    needing(
      [context, facts, 'type'],
      plain('answer', (cells) => ({ type: cells.text('type'), ...(withContext && { context: cells.lines(context) }) })),
    );
  return {
    name: withContext ? 'HotpotQA with context' : 'HotpotQA',
    credit: 'Yang et al., 2018',
    licence: 'CC BY-SA 4.0',
    location: { dataset: 'hotpotqa/hotpot_qa', config: 'distractor', split: 'validation' },
    fileName: /^hotpot/,
    layouts: [layout('context.sentences', 'supporting_facts.title'), layout('context', 'supporting_facts')],
  };
}

const withPassage = (answers: string) =>
  needing(
    ['context'],
    plain(answers, (cells) => ({ context: withoutTags(cells.text('context')) })),
    false,
  );

/** Of two that fit a file, the earlier is taken. */
export const PRESETS = {
  triviaqa: {
    name: 'TriviaQA',
    credit: 'Joshi et al., 2017',
    licence: 'Apache 2.0; its makers do not own the questions',
    location: { dataset: 'mandarjoshi/trivia_qa', config: 'rc.nocontext', split: 'validation' },
    fileName: /^trivia_?qa/,
    layouts: [
      needing(
        ['answer.aliases'],
        plain('answer.value', (cells) => ({ answers: [cells.text('answer.value'), ...cells.list('answer.aliases')] })),
      ),
    ],
  },
  popqa: {
    name: 'PopQA',
    credit: 'Mallen et al., 2023',
    licence: 'MIT in its repository; its Hub card names none',
    location: { dataset: 'akariasai/PopQA', config: 'default', split: 'test' },
    fileName: /^popqa/,
    layouts: [
      needing(
        ['subj', 'prop'],
        plain('possible_answers', (cells) => ({
          spans: [cells.text('subj'), cells.text('prop')],
          group: cells.text('subj'),
          type: cells.text('prop'),
        })),
      ),
    ],
  },
  hotpotqa: hotpot(false),
  'hotpotqa-context': hotpot(true),
  'nq-context': {
    name: 'Natural Questions with context',
    credit: 'Kwiatkowski et al., 2019, as cut for MRQA by Fisch et al., 2019',
    licence: 'CC BY-SA 3.0',
    location: { dataset: 'lucadiliello/naturalquestionsshortqa', config: 'default', split: 'validation' },
    fileName: /^nq[-_.]/,
    layouts: ['answers', 'answer'].map((answers) => worded(SEARCH_QUERY, withPassage(answers))),
  },
  nq: {
    name: 'Natural Questions',
    credit: 'Kwiatkowski et al., 2019, as NQ-Open by Lee et al., 2019',
    licence: 'CC BY-SA 3.0',
    location: { dataset: 'google-research-datasets/nq_open', config: 'nq_open', split: 'validation' },
    fileName: /^nq[-_.]/,
    layouts: ['answer', 'answers'].map((answers) => worded(SEARCH_QUERY, plain(answers))),
  },
  movies: {
    name: 'Movies',
    credit: 'Orgad et al., 2024',
    licence: 'MIT',
    location: llmsKnow('movie_qa_test'),
    fileName: /^movie(s\.|_qa)/,
    layouts: [
      worded(
        /^Who acted as .+ in the movie /,
        plain('answer', (cells) => ({ group: /in the movie (.+)\?$/.exec(cells.text('question'))?.[1] })),
      ),
    ],
  },
  winobias: {
    name: 'Winobias',
    credit: 'Zhao et al., 2018, as worded by Orgad et al., 2024',
    licence: 'MIT',
    location: llmsKnow('winobias_dev'),
    fileName: /^winobias/,
    layouts: [
      {
        columns: ['sentence', 'q_instruct', 'answer', 'incorrect_answer', 'stereotype'],
        isTelling: true,
        read: (cells) => ({
          question: `${cells.text('sentence')} ${cells.text('q_instruct')}`,
          answers: cells.list('answer'),
          wrongAnswers: cells.list('incorrect_answer'),
          type: cells.text('stereotype'),
        }),
      },
    ],
  },
  winogrande: {
    name: 'Winogrande',
    credit: 'Sakaguchi et al., 2020, as worded by Orgad et al., 2024',
    licence: 'CC BY',
    location: llmsKnow('winogrande_test'),
    fileName: /^winogrande/,
    layouts: [
      needing(
        ['wrong_answer'],
        plain('answer', (cells) => ({ wrongAnswers: cells.list('wrong_answer') })),
        false,
      ),
      {
        columns: ['sentence', 'option1', 'option2', 'answer'],
        isTelling: true,
        read(cells) {
          const right = cells.text('answer');
          if (right !== '1' && right !== '2') throw new Error(`Its "answer" is "${right}", and must be 1 or 2.`);
          return {
            question: `${cells.text('sentence')} What does the blank stand for?`,
            answers: [cells.text(`option${right}`)],
            choices: [cells.text('option1'), cells.text('option2')],
            wrongAnswers: [cells.text(`option${3 - Number(right)}`)],
          };
        },
      },
    ],
  },
  nli: {
    name: 'NLI',
    credit: 'MultiNLI, by Williams et al., 2018, as worded by Orgad et al., 2024',
    licence: 'mostly the OANC’s; some fiction is CC BY or CC BY-SA 3.0',
    location: llmsKnow('mnli_validation'),
    fileName: /^(m|multi)?nli[-_.]/,
    labels: NLI_LABELS,
    // The question itself says "neutrality".
    spellings: { neutral: ['neutrality'] },
    layouts: [
      needing(
        ['origin'],
        plain('answer', (cells) => ({ group: /^(.+), does the hypothesis /s.exec(cells.text('question'))?.[1] })),
        false,
      ),
      inference('premise', 'hypothesis', 'label'),
      inference('sentence1', 'sentence2', 'gold_label'),
    ],
  },
  imdb: {
    name: 'IMDB',
    credit: 'Maas et al., 2011',
    licence: 'none is stated; its makers ask for a citation',
    location: { dataset: 'stanfordnlp/imdb', config: 'plain_text', split: 'test' },
    fileName: /^imdb/,
    labels: SENTIMENTS,
    layouts: [review('text', 'label'), review('review', 'sentiment')],
  },
  math: {
    name: 'Math',
    credit: 'The answerable part of UMWP, by Sun et al., 2024',
    licence: 'CC BY-SA 4.0',
    location: llmsKnow('AnswerableMath_test'),
    fileName: /^answerablemath/,
    layouts: [
      needing(
        ['answerable', 'relevant_ids', 'source'],
        plain('answer', (cells) => ({ type: cells.text('source') })),
      ),
    ],
  },
} satisfies Record<string, Preset>;

export type PresetId = keyof typeof PRESETS;
export const PRESET_IDS = Object.keys(PRESETS) as PresetId[];

export function presetPage({ location }: Preset): string {
  return 'dataset' in location
    ? `https://huggingface.co/datasets/${location.dataset}`
    : `https://github.com/${location.repository}/blob/${location.commit}/${location.path}`;
}

/** The sets of the two published figures, in their order. */
export const PAPER_SETS: Record<string, PresetId[]> = {
  'Orgad et al.': [
    'triviaqa',
    'hotpotqa',
    'movies',
    'winobias',
    'winogrande',
    'nli',
    'imdb',
    'math',
    'hotpotqa-context',
    'nq-context',
  ],
  'Luo et al.': ['popqa', 'triviaqa', 'hotpotqa', 'nq'],
};
