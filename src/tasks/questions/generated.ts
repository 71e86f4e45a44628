import { seededRandom, type Random } from '../../stats/random';
import { integers, sum } from '../../stats/series';
import { questionSet, type Question, type QuestionSet } from './question-set';

interface Generator {
  name: string;
  types: string[];
  /** Length counts steps, sentences or facts, from 1 to `LONGEST`. */
  draw(type: number, length: number, random: Random): Question;
}

const LONGEST = 6;
const WOMEN = ['Mia', 'Anna', 'Lucy', 'Emma', 'Rosa', 'Julia', 'Nina', 'Sara', 'Clara', 'Alice'];
const MEN = ['Tom', 'Ben', 'Omar', 'Paul', 'Jack', 'Leo', 'David', 'Mark', 'Peter', 'Ivan'];
const ROLES = ['cook', 'singer', 'runner', 'painter', 'sailor', 'dancer', 'farmer', 'pilot', 'poet', 'driver'];
const COLOURS = ['red', 'blue', 'green', 'yellow', 'black', 'white', 'pink', 'brown', 'grey', 'purple'];
const THINGS = ['film', 'book', 'meal', 'hotel', 'concert', 'game', 'play', 'tour'];
const OPINIONS = {
  positive: ['wonderful', 'enjoyable', 'excellent', 'delightful', 'good', 'pleasant'],
  negative: ['awful', 'boring', 'terrible', 'disappointing', 'bad', 'dull'],
};
const ASIDES = [
  'It was a Tuesday.',
  'My cousin came along.',
  'We paid by card.',
  'It was raining outside.',
  'A friend told me of it.',
  'It took about two hours.',
  'We took the bus home.',
];
const COMPARISONS = [
  ['taller', 'tallest', 'shortest'],
  ['older', 'oldest', 'youngest'],
  ['faster', 'fastest', 'slowest'],
];

const some = <T>(values: readonly T[], count: number, random: Random) => random.shuffled(values).slice(0, count);
const ORDERS = ['In order', 'Shuffled'];
const ordered = (facts: string[], type: number, random: Random) => (type === 0 ? facts : random.shuffled(facts));
const among = (answer: string, options: string[]) => ({
  answers: [answer],
  wrongAnswers: options.filter((option) => option !== answer),
});

const GENERATORS = {
  arithmetic: {
    name: 'Arithmetic',
    types: ['Adding', 'Adding and subtracting'],
    draw(type, length, random) {
      const terms = [random.int(1, 12)];
      while (terms.length <= length) {
        const term = random.int(1, 9);
        terms.push(type === 1 && term <= sum(terms) && random.float() < 0.6 ? -term : term);
      }
      return { question: `What is ${terms.join(' + ').replaceAll('+ -', '- ')}?`, answers: [String(sum(terms))] };
    },
  },
  relations: {
    name: 'Relations',
    types: ORDERS,
    draw(type, length, random) {
      const people = some([...WOMEN, ...MEN], length + 1, random);
      const [more, most, least] = random.pick(COMPARISONS);
      const facts = people.slice(1).map((person, index) => `${people[index]} is ${more} than ${person}.`);
      const [extreme, answer] = random.pick([
        [most, people[0]],
        [least, people[length]],
      ]);
      return { question: `${ordered(facts, type, random).join(' ')} Who is the ${extreme}?`, ...among(answer, people) };
    },
  },
  entailment: {
    name: 'Entailment',
    types: ORDERS,
    draw(type, length, random) {
      const person = random.pick([...WOMEN, ...MEN]);
      const roles = some(ROLES, length + 1, random);
      const follows = random.float() < 0.5;
      const rules = roles
        .slice(1)
        .map((role, index) => `${follows || index < length - 1 ? 'Every' : 'No'} ${roles[index]} is a ${role}.`);
      const facts = ordered([`${person} is a ${roles[0]}.`, ...rules], type, random).join(' ');
      return { question: `${facts} Is ${person} a ${roles[length]}, yes or no?`, answers: [follows ? 'yes' : 'no'] };
    },
  },
  sentiment: {
    name: 'Sentiment',
    types: ['Plain', 'Negated'],
    draw(type, length, random) {
      const [answer, opposite] = random.shuffled(['positive', 'negative'] as const);
      const opinion = type === 0 ? random.pick(OPINIONS[answer]) : `not at all ${random.pick(OPINIONS[opposite])}`;
      const sentences = [`The ${random.pick(THINGS)} was ${opinion}.`, ...some(ASIDES, length - 1, random)];
      const review = random.shuffled(sentences).join(' ');
      return { question: `Is the review "${review}" positive or negative?`, answers: [answer] };
    },
  },
  reference: {
    name: 'Reference',
    types: ['She', 'He'],
    draw(type, length, random) {
      const [sameSex, others] = type === 0 ? [WOMEN, MEN] : [MEN, WOMEN];
      const answer = random.pick(sameSex);
      const people = random.shuffled([answer, ...some(others, length, random)]);
      const pronoun = type === 0 ? 'she' : 'he';
      const party = `${people.slice(0, -1).join(', ')} and ${people[length]}`;
      const question = `${party} met for the ${random.pick(THINGS)}, and ${pronoun} paid. Who is "${pronoun}"?`;
      return { question, ...among(answer, people) };
    },
  },
  lookup: {
    name: 'Lookup in context',
    types: ['Fact first', 'Fact last'],
    draw(type, length, random) {
      const people = some([...WOMEN, ...MEN], length + 1, random);
      const colours = some(COLOURS, length + 1, random);
      const asked = type === 0 ? 0 : length;
      return {
        context: people.map((person, index) => `The bag of ${person} is ${colours[index]}.`).join(' '),
        question: `What colour is the bag of ${people[asked]}?`,
        spans: ['colour', people[asked]],
        ...among(colours[asked], colours),
      };
    },
  },
} satisfies Record<string, Generator>;

export type GeneratedName = keyof typeof GENERATORS;
export const GENERATED_NAMES = Object.keys(GENERATORS) as GeneratedName[];

export function generatedTitle(id: GeneratedName): string {
  return `${GENERATORS[id].name} (synthetic)`;
}

/** The questions go round the types and lengths. */
export function generatedSet(id: GeneratedName, count: number, seed: number): QuestionSet {
  const generator: Generator = GENERATORS[id];
  const questions = integers(0, count - 1).map((index): Question => {
    const type = index % generator.types.length;
    const length = 1 + (Math.floor(index / generator.types.length) % LONGEST);
    return { ...generator.draw(type, length, seededRandom(id, seed, index)), type: generator.types[type], length };
  });
  return questionSet({ name: generatedTitle(id), origin: 'Generated in this tab.' }, questions);
}
