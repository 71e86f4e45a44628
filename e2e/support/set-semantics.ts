/**
 * A second method for the tests: truth by sets, with no inference rule and no code shared with the solver.
 * Sentences are satisfiable if and only if their least model satisfies them. That model has one element for each
 * term and each "some", which lies in the sets that it must and in no other.
 */

function read(sentence: string) {
  const words = sentence.split(' ');
  return { kind: words[0] + (words.length === 5 ? ' not' : ''), a: words[1], b: words.at(-1)! };
}
type Sentence = ReturnType<typeof read>;

const NEGATION = { all: 'some not', 'some not': 'all', no: 'some', some: 'no' };

function holds({ kind, a, b }: Sentence, elements: Set<string>[]) {
  const inBoth = elements.some((element) => element.has(a) && element.has(b));
  const inFirstAlone = elements.some((element) => element.has(a) && !element.has(b));
  return { all: !inFirstAlone, 'some not': inFirstAlone, no: !inBoth, some: inBoth }[kind];
}

function satisfiable(sentences: Sentence[]) {
  const terms = new Set(sentences.flatMap(({ a, b }) => [a, b]));
  const elements = [...terms].map((term) => new Set([term]));
  for (const { kind, a, b } of sentences) if (kind === 'some') elements.push(new Set([a, b]));
  for (const element of elements) {
    for (const term of element)
      for (const { kind, a, b } of sentences) if (kind === 'all' && a === term) element.add(b);
  }
  return sentences.every((sentence) => holds(sentence, elements));
}

export function isConsistent(base: string[]) {
  return satisfiable(base.map(read));
}

export function entails(base: string[], hypothesis: string) {
  const goal = read(hypothesis);
  return !satisfiable([...base.map(read), { ...goal, kind: NEGATION[goal.kind] }]);
}

export function without(base: string[], premise: string) {
  return base.filter((other) => other !== premise);
}

/** The premises prove the hypothesis, and every proof in the base needs each of them. */
export function isOnlyProof(base: string[], hypothesis: string, premises: string[]) {
  return (
    premises.every((premise) => base.includes(premise) && !entails(without(base, premise), hypothesis)) &&
    entails(premises, hypothesis)
  );
}

/** The type follows from the forms of the hypothesis and of the proof's premises other than "all". */
export function typeByForms(hypothesis: string, premises: string[]) {
  const links = premises.map((premise) => read(premise).kind).filter((kind) => kind !== 'all');
  const types = {
    'some not: some not': 1,
    'all: ': 2,
    'some not: no': 3,
    'some: ': 4,
    'some not: no,some': 5,
    'no: no': 6,
    'some: some': 7,
  };
  return types[`${read(hypothesis).kind}: ${links.sort().join()}`];
}
