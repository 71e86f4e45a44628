import type { Random } from '../../stats/random';
import { integers } from '../../stats/series';
import { DEEPER, DIGITS, NAMES, oneOf, spaced, type Family } from './family';

const ORDERED = 1;
const SHUFFLED = 2;
const DISTRACTORS = 3;
const NEGATION = 4;
const TRUTHS = ['false', 'true'];
const opposite = (truth: string) => (truth === 'true' ? 'false' : 'true');
const isValue = (word: string) => DIGITS.includes(word) || TRUTHS.includes(word);

function chain(names: string[], value: string, negated: boolean[] = []): string[] {
  return names.map((name, hop) => `${name} = ${hop === 0 ? value : `${negated[hop] ? 'not ' : ''}${names[hop - 1]}`}`);
}

/** Two lone assignments, so that the answer is not the only value in sight. */
function withDecoys(statements: string[], names: string[], values: string[], random: Random): string[] {
  const all = [...statements];
  for (const decoy of [0, 1]) all.splice(random.int(0, all.length), 0, `${names[decoy]} = ${values[decoy]}`);
  return all;
}

export const variableChain: Family = {
  title: 'Variable chain',
  lengthTitle: 'Hops',
  lengthMeaning: 'Length is the number of hops from the variable to its value.',
  statement: 'Follow the assignments, and give the value of the variable to find.',
  types: [
    { type: ORDERED, name: 'Ordered', sketch: { given: 'a=3 b=a, b?', answer: '3' }, shortest: 1, published: [1, 10] },
    {
      type: SHUFFLED,
      name: 'Shuffled',
      sketch: { given: 'b=a a=3, b?', answer: '3' },
      shortest: 1,
      published: [1, 10],
    },
    {
      type: DISTRACTORS,
      name: 'Distractor chains',
      sketch: { given: 'a=3 c=5 b=a', answer: '3' },
      shortest: 1,
      longest: NAMES.length / 3 - 1,
      published: [1, 10],
    },
    {
      type: NEGATION,
      name: 'With negation',
      sketch: { given: 'a=T b=¬a', answer: 'F' },
      shortest: 1,
      published: [1, 10],
    },
  ],
  checkupType: ORDERED,
  hasScratchpad: true,
  starter: { ...DEEPER, types: [4], seen: [1, 4], span: [1, 8], scratchpad: true },
  words: ['let', ',', ' =', ' not', '; find', ...spaced([...NAMES, ...DIGITS, ...TRUTHS])],
  syntax: /^let (?:[a-z]+ = (?:not )?\w+(?:, |(?=;)))+; find [a-z]+$/,
  verbs: /true|false/,

  draw({ type, length }, random, turn) {
    const unused = random.shuffled(NAMES);
    const names = unused.splice(0, length + 1);
    const [value, ...otherValues] = random.shuffled(DIGITS);
    let statements = chain(names, value);
    if (type === NEGATION) {
      const negated = integers(0, length).map((hop) => hop > 0 && random.float() < 0.5);
      statements = chain(names, TRUTHS[(turn + negated.filter(Boolean).length) % 2], negated);
    } else if (type === DISTRACTORS) {
      for (const other of otherValues.slice(0, 2)) statements.push(...chain(unused.splice(0, length + 1), other));
    } else statements = withDecoys(statements, unused, otherValues, random);
    if (type === SHUFFLED || type === DISTRACTORS) statements = random.shuffled(statements);
    return `let ${statements.join(', ')}; find ${names[length]}`;
  },

  solve(question) {
    const assignments = [...question.matchAll(/(\w+) = (not )?(\w+)/g)];
    const path: RegExpExecArray[] = [];
    let word = question.slice(question.lastIndexOf(' ') + 1);
    while (!isValue(word)) {
      const found = assignments.filter(([, name]) => name === word);
      if (found.length !== 1 || path.includes(found[0])) throw new Error(`"${word}" does not have exactly one value.`);
      path.unshift(found[0]);
      word = found[0][3];
    }
    const steps = path.flatMap(([, name, not]) => {
      if (not && !TRUTHS.includes(word)) throw new Error(`"not" cannot apply to ${word}.`);
      return [name, (word = not ? opposite(word) : word)];
    });
    const values = TRUTHS.includes(word) ? TRUTHS : assignments.map((match) => match[3]).filter(isValue);
    const form = oneOf(values);
    const stepOptions = [...assignments.map(([, name]) => name), ...form.options];
    return { answer: [word], steps, length: path.length - 1, form, stepOptions };
  },

  stepsToward(steps, [answer], _, random) {
    const slip = 2 * random.int(0, steps.length / 2 - 1);
    const changed = (value: string) => (TRUTHS.includes(value) ? opposite(value) : answer);
    return steps.map((step, place) => (place > slip && place % 2 === 1 ? changed(step) : step));
  },

  rules: {
    'first-value': {
      name: 'first value',
      description: 'Give the first value in the question',
      answer: (question) => question.split(/\W+/).find(isValue),
    },
  },
};
