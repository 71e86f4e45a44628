import * as z from 'zod';
import { hashText, hexHash, seededRandom } from '../../stats/random';
import { Declined } from '../../text/errors';
import { ERRORS } from '../families/score';
import { COMMON_LABELS } from '../families/symbols';
import { cellKey, splitLengths, type Cell, type ItemType } from '../grid';
import {
  cellSchema,
  gridTask,
  ITEM_LIMITS,
  itemShape,
  type GridTask,
  type ItemSettings,
  type ItemSource,
} from '../grid-task';
import { answerKeySchema } from '../scoring/verdict';
import { answerEnd, roomFor, withInstructions } from '../task';
import { askedSchema, sideKeyFor, type Asked, type Outline, type OwnCell } from './outline';
import { ownAlignment, ownScore } from './score';
import { symbolsOf, vocabularyOf } from './symbols';

const CUE = '\nAnswer:';
const PER_CELL = { module: 10, most: 100 };

const solvedSchema = cellSchema.extend(askedSchema.pick({ question: true, answer: true }).shape);
export const ownItemSchema = cellSchema.extend({
  ...itemShape,
  ...askedSchema.shape,
  isCased: z.boolean(),
  study: z.array(solvedSchema).optional(),
});
export type OwnItem = z.infer<typeof ownItemSchema>;

const sizeOf = ({ question, answer }: Asked) => question.length + answer.length;

/** A seed shuffles each cell. */
function itemsOf(
  cells: OwnCell[],
  outline: Outline,
  types: ItemType[],
  settings: ItemSettings,
  side: 'test' | 'training',
): ItemSource<OwnItem> {
  const { seed, prompt, studyCount, alignment } = settings;
  const byKey = new Map(cells.map((cell) => [cellKey(cell), cell]));
  const keyOf = sideKeyFor(outline.source);
  const orders = new Map<string, Asked[]>();

  function orderIn(cell: Cell): Asked[] {
    const key = cellKey(cell);
    const { test = [], training = [] } = byKey.get(cellKey(cell)) ?? {};
    const parts = side === 'training' ? [training] : settings.askAll ? [test, training] : [test];
    const order = orders.get(key) ?? parts.flatMap((part) => seededRandom(seed, side, key).shuffled(part));
    if (order.length === 0) {
      throw new Declined(
        `“${types[cell.type - 1].name}” has too few questions of length ${cell.length} to have some for tests and others for training. Add more, or leave that length out.`,
      );
    }
    orders.set(key, order);
    return order;
  }

  function studyFor(type: number, index: number, query: Asked) {
    const { seen, tested } = splitLengths(types[type - 1], settings);
    const stocked = (alignment === 'aligned' ? tested : seen)
      .flatMap((length) => byKey.get(cellKey({ type, length })) ?? [])
      .filter(({ training }) => training.length > 0);
    const random = seededRandom(side, seed, type, index, 'study');
    const study = new Map<string, z.infer<typeof solvedSchema>>();
    for (let draws = 0; stocked.length > 0 && study.size < studyCount && draws < 20 * studyCount; draws++) {
      const { length, training } = random.pick(stocked);
      const { question, answer } = random.pick(training);
      if (keyOf(question) !== keyOf(query.question)) study.set(question, { type, length, question, answer });
    }
    return [...study.values()];
  }

  const itemOf = ({ type, length }: Cell, index: number, asked: Asked): OwnItem => ({
    id: `s${seed}-t${type}-l${length}-i${index}`,
    base: `q${hexHash(asked.question)}`,
    type,
    length,
    ...asked,
    isCased: outline.source === 'module' && !asked.options,
    ...(prompt === 'mind' && { study: studyFor(type, index, asked) }),
  });

  return {
    item(cell, index) {
      const order = orderIn(cell);
      // Training takes indices in strides, so each pass over a cell starts at another place.
      const turn = side === 'training' ? hashText(`${seed} ${Math.floor(index / order.length)}`) >>> 1 : 0;
      return itemOf(cell, index, order[(index + turn) % order.length]);
    },
    wordiest: (wanted, count) =>
      [...new Set(wanted.flatMap((cell) => byKey.get(cellKey(cell)) ?? []))].flatMap((cell) =>
        [...cell.test, ...cell.training]
          .sort((a, b) => sizeOf(b) - sizeOf(a))
          .slice(0, count)
          .map((asked, index) => itemOf(cell, index, asked)),
      ),
  };
}

export const lacksItems = ({ title, source }: Outline) =>
  new Declined(
    `New items of “${title}” need the ${source} that it was made from. Add that as your own task, or give it with --task.`,
  );

/** With its outline alone it shows and scores results. To draw items it needs its cells. */
export function ownGridTask(outline: Outline, cellsOf: () => OwnCell[] | undefined): GridTask<OwnItem> {
  const { title, source, isClosed, isLong } = outline;
  const end = answerEnd(outline.hasLines);
  const types = outline.types.map(({ name, sketch, lengths, testOnly }, place): ItemType => {
    const shortest = lengths[0];
    const longest = lengths[lengths.length - 1];
    return { type: place + 1, name, sketch, lengths, testOnly, shortest, longest, published: [shortest, longest] };
  });
  const lengths = [...new Set(outline.types.flatMap((type) => type.lengths))].sort((a, b) => a - b);
  const first = lengths[0];
  const middle = lengths[(lengths.length - 1) >> 1];
  const last = lengths[lengths.length - 1];
  const seen: [number, number] = [first, middle];
  const fullest = Math.max(...outline.types.flatMap(({ all }) => all ?? PER_CELL.module));
  const items = (side: 'test' | 'training') => (settings: ItemSettings) => {
    const cells = cellsOf();
    if (!cells) throw lacksItems(outline);
    return itemsOf(cells, outline, types, settings, side);
  };
  const chance = ({ options }: OwnItem) => options && 1 / options.length;
  let words: string[] | undefined;

  return gridTask<OwnItem>({
    title,
    lengthTitle: 'Length',
    lengthMeaning: `Length is as its ${source} counts it.`,
    phrases: {
      inTitles: title,
      task: 'The task is your own.',
      symbols: 'symbols',
      studyPrompt: 'Few-shot',
      studySource: 'of the same type',
      usualLengths: 'All',
      grammar: 'give one of the options',
      keys: 'content words',
    },
    types,
    longest: Math.max(last, ITEM_LIMITS.length),
    isOpenEnded: !isClosed,
    rules: {},
    errors: ERRORS,
    ownSettings: [],
    describe: () => undefined,
    presets: {
      usual: {
        name: 'Usual',
        description: 'Free answers, over all its lengths.',
        settings: {
          perCell: Math.min(fullest, PER_CELL.most),
          prompt: isLong ? 'baseline' : 'mind',
          heldOut: Math.ceil(lengths.length / 3),
        },
      },
    },
    starter: {
      seen,
      span: [first, last],
      steps: 2000,
      types: types.flatMap(({ type, shortest }) => (shortest <= middle ? [type] : [])),
    },
    itemSchema: ownItemSchema,
    questionsIn({ type, length }) {
      const { lengths: ofType, kept, all } = outline.types[type - 1];
      return kept && all && { kept: kept[ofType.indexOf(length)], all: all[ofType.indexOf(length)] };
    },
    sharedStart: ({ type }, { prompt }) => (prompt === 'mind' ? type : undefined),
    testItems: items('test'),
    trainingItems: items('training'),
    lexicon() {
      const cells = cellsOf();
      const asked = () => cells?.flatMap(({ test, training }) => [...test, ...training]) ?? [];
      // Only a tiny model needs them, and a large file's take a while.
      return {
        get words() {
          return cells ? (words ??= [...vocabularyOf(asked(), source === 'question file'), CUE, end]) : [];
        },
        cues: [CUE],
        closers: [end],
        end,
      };
    },
    instructions: () => outline.instructions,
    prompt(item, { layout, instructions }) {
      const text = [
        ...(item.study ?? []).map(({ question, answer }) => `${question}${CUE} ${answer}`),
        item.question,
      ].join('\n\n');
      const wording = layout === 'chat' ? { text, replyOpening: CUE.trim() } : { text: text + CUE };
      return withInstructions({ ...wording, stops: [end], endings: ['\n', '\n\n', '.'] }, instructions);
    },
    question: ({ question }) => question,
    gold: ({ answer }) => answer,
    tokenLimit: ({ answer, accepted = [] }) => roomFor([answer, ...accepted]),
    grammar: ({ options }) => options && [{ opening: ' ', options, separator: ' ', take: 'one' }],
    nearMisses: ({ options = [], answer }, count, random) =>
      random.shuffled(options.filter((option) => option !== answer)).slice(0, count),
    score: ownScore,
    align: ownAlignment,
    labels: { ...COMMON_LABELS, ...Object.fromEntries(outline.labels.map((label) => [label.name, label])) },
    marks: ({ answer, labels = {} }) =>
      symbolsOf(answer).flatMap(({ text, start: before }, place, all) =>
        Object.entries({
          next: text,
          left: all.length - place,
          ...Object.fromEntries(Object.entries(labels).map(([name, values]) => [name, values[place]])),
        }).map(([label, value]) => ({ label, value, before })),
      ),
    answerKey: (item) => answerKeySchema.parse(item),
    chance: (item) => chance(item) ?? 0,
    freeChance: chance,
    solvingRules: () => [],
    form: () => '',
  });
}
