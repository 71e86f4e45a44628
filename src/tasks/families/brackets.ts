import type { Random } from '../../stats/random';
import { DEEPER, oneOf, repeated, spaced, symbolsIn, type Family } from './family';

const ONE_KIND = 1;
const SEVERAL_KINDS = 2;
const NEXT_CLOSER = 3;
const OPENERS = ['(', '[', '{'];
const CLOSERS = [')', ']', '}'];
const VERDICTS = ['no', 'yes'];
/** Pairs beside the deepest nest, so that the shape does not follow from the depth. */
const EXTRA_PAIRS = 4;

const depthChange = (symbol: string) => (OPENERS.includes(symbol) ? 1 : -1);

/** The depth before each symbol, and after the last. */
function depths(symbols: string[]): number[] {
  let depth = 0;
  return [0, ...symbols.map((symbol) => (depth += depthChange(symbol)))];
}

function placesWhere<T>(values: T[], test: (value: T, place: number) => boolean): number[] {
  return [...values.keys()].filter((place) => test(values[place], place));
}

/** A balanced word of exactly this depth. */
function balanced(depth: number, kinds: number, random: Random): string[] {
  const symbols: string[] = [];
  const insertPair = (place: number) => {
    const kind = random.int(0, kinds - 1);
    symbols.splice(place, 0, OPENERS[kind], CLOSERS[kind]);
  };
  for (let level = 0; level < depth; level++) insertPair(level);
  for (let extra = 0; extra < EXTRA_PAIRS && depth > 0; extra++) {
    insertPair(random.pick(placesWhere(depths(symbols), (at) => at < depth)));
  }
  return symbols;
}

/** Either way, each kind opens as often as it closes, so counting does not tell the two apart. */
function drawToJudge(type: number, depth: number, isBalanced: boolean, random: Random): string[] {
  if (type === ONE_KIND) {
    const [before, after] = random.shuffled([balanced(depth, 1, random), ['(', ')']]);
    return [...before, ...(isBalanced ? ['(', ')'] : [')', '(']), ...after];
  }
  for (;;) {
    const symbols = balanced(depth, OPENERS.length, random);
    const [a, b] = random.shuffled(placesWhere(symbols, (symbol) => CLOSERS.includes(symbol)));
    if (symbols[a] === symbols[b]) continue;
    return isBalanced ? symbols : symbols.with(a, symbols[b]).with(b, symbols[a]);
  }
}

export const brackets: Family = {
  title: 'Brackets',
  lengthTitle: 'Depth',
  lengthMeaning: 'Length is how deep the brackets nest; for the next closer, within the pair that it closes.',
  statement: 'Say whether the brackets are balanced, or give the closing bracket that must come next.',
  types: [
    {
      type: ONE_KIND,
      name: 'One kind',
      sketch: { given: '( ( ) )', answer: 'yes' },
      shortest: 1,
      sharedUpTo: 2,
      published: [1, 10],
    },
    {
      type: SEVERAL_KINDS,
      name: 'Several kinds',
      sketch: { given: '( [ ) ]', answer: 'no' },
      shortest: 1,
      published: [1, 10],
    },
    {
      type: NEXT_CLOSER,
      name: 'Next closer',
      sketch: { given: '( [ ( )', answer: ']' },
      shortest: 1,
      published: [1, 10],
    },
  ],
  checkupType: NEXT_CLOSER,
  hasScratchpad: false,
  starter: { ...DEEPER, types: [1, 3], seen: [1, 4], span: [1, 8] },
  words: ['balanced:', 'next closer:', ...spaced([...OPENERS, ...CLOSERS, ...VERDICTS])],
  syntax: /^(balanced|next closer):( [()[\]{}])+$/,
  verbs: /^\w+/,

  draw({ type, length }, random, turn) {
    if (type !== NEXT_CLOSER) return `balanced: ${drawToJudge(type, length, turn % 2 === 1, random).join(' ')}`;
    const stillOpen = repeated(random.int(1, EXTRA_PAIRS), () => random.pick(OPENERS));
    const inside = balanced(length - 1, OPENERS.length, random);
    return `next closer: ${[...stillOpen, OPENERS[turn % OPENERS.length], ...inside].join(' ')}`;
  },

  solve(question) {
    const symbols = question.slice(question.indexOf(':') + 2).split(' ');
    const open: number[] = [];
    const fits = symbols.every((symbol, place) =>
      OPENERS.includes(symbol) ? open.push(place) : symbols[open.pop() ?? place] === OPENERS[CLOSERS.indexOf(symbol)],
    );
    const deepest = (from: number) => depths(symbols.slice(from)).reduce((most, depth) => Math.max(most, depth));
    if (question.startsWith('balanced')) {
      return { answer: [VERDICTS[Number(fits && open.length === 0)]], length: deepest(0), form: oneOf(VERDICTS) };
    }
    const last = open.at(-1);
    if (!fits || last === undefined) throw new Error('No closing bracket can come next.');
    return { answer: [CLOSERS[OPENERS.indexOf(symbols[last])]], length: deepest(last), form: oneOf(CLOSERS) };
  },

  labels: { depth: { name: 'The depth', kind: 'number' } },
  marks(question) {
    const places = symbolsIn(question);
    const after = depths(places.map((place) => question[place])).slice(1);
    return places.map((inQuestion, index) => ({ label: 'depth', value: after[index], inQuestion }));
  },

  rules: {
    'last-opener': {
      name: 'last opener',
      description: 'Close the last bracket that was opened',
      answer: (question) =>
        CLOSERS[OPENERS.indexOf(question.split(' ').findLast((word) => OPENERS.includes(word)) ?? '')],
    },
  },
};
