import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { entails, isConsistent, isOnlyProof, typeByForms, without } from '../../../e2e/support/set-semantics';
import { integers, mean } from '../../stats/series';
import { gridCells, REGIMES, splitLengths } from '../grid';
import { solvingRules } from './baselines';
import { ItemGenerator } from './generator';
import { MAX_PAPER_LENGTH } from './paper-base';
import { INFERENCE_TYPES, inferenceType } from './types';

const DEFAULTS = {
  seed: 1,
  baseSize: 'paper',
  terms: 'pseudowords',
  prompt: 'baseline',
  studyCount: 3,
  alignment: 'disaligned',
  regime: 'core',
  span: 'published',
  heldOut: 5,
  seen: [1, 5],
  types: integers(1, 7),
  lengths: 'published',
  includeSeen: false,
};
const CELLS = gridCells(INFERENCE_TYPES, DEFAULTS);
const generator = (settings = {}) => new ItemGenerator({ ...DEFAULTS, ...settings });
const termsIn = (formulas) => new Set(formulas.flatMap((text) => [text.split(' ')[1], text.split(' ').at(-1)]));
const starting = (base, word) => base.filter((text) => text.startsWith(`${word} `));

function expectSolved(base, { hypothesis, premises, type, length }) {
  expect(isOnlyProof(base, hypothesis, premises)).toBe(true);
  expect(typeByForms(hypothesis, premises)).toBe(type);
  expect(starting(premises, 'all')).toHaveLength(length);
}

function expectSound(item) {
  const base = item.knowledgeBase;
  expect(new Set(base).size).toBe(base.length);
  expect(isConsistent(base)).toBe(true);
  expect(base.filter((premise) => entails(without(base, premise), premise))).toEqual([]);
  for (const problem of [item, ...(item.study ?? [])]) expectSolved(base, problem);
}

function expectPaperShape(base) {
  const chains = starting(base, 'all');
  const exceptions = base.filter((text) => text.includes(' are not '));
  const terms = termsIn(base);
  expect(base.length).toBeOneOf(integers(26, 38));
  expect(terms.size).toBeOneOf(integers(24, 30));
  expect(exceptions.length).toBeOneOf(integers(2, 9));
  expect(starting(base, 'no')).toHaveLength(1);
  expect(starting(base, 'some')).toHaveLength(exceptions.length + 1);
  // Two trees: every term is in one, and all but two have exactly one incoming "all".
  expect(termsIn(chains)).toEqual(terms);
  expect([chains.length, new Set(chains.map((text) => text.split(' ')[3])).size]).toEqual([
    terms.size - 2,
    terms.size - 2,
  ]);
}

describe('by the set semantics', () => {
  test('every published cell gives sound items on bases of the published shape', () => {
    expect(CELLS).toHaveLength(97);
    const items = generator({ prompt: 'mind' });
    for (const cell of CELLS) {
      const item = items.item(cell, 0);
      expect(item).toMatchObject({ type: cell.type, length: cell.length });
      expectSound(item);
      expectPaperShape(item.knowledgeBase);
    }
  });

  test('any settings give a sound item with the study examples that the regime allows', () => {
    const settings = fc.record({
      seed: fc.nat(),
      baseSize: fc.oneof(fc.constant('paper'), fc.nat(8)),
      terms: fc.constantFrom('pseudowords', 'symbols'),
      prompt: fc.constantFrom('baseline', 'mind'),
      regime: fc.constantFrom(...REGIMES),
      alignment: fc.constantFrom('disaligned', 'aligned'),
    });
    const property = fc.property(
      settings,
      fc.integer({ min: 1, max: 7 }),
      fc.nat(MAX_PAPER_LENGTH),
      (chosen, type, length) => {
        fc.pre(length >= inferenceType(type).shortest);
        const item = generator(chosen).item({ type, length }, 0);
        expect(item).toMatchObject({ type, length });
        expectSound(item);
        if (chosen.baseSize === 'paper') expectPaperShape(item.knowledgeBase);
        if (chosen.prompt === 'baseline') return;
        const split = splitLengths(inferenceType(type), { ...DEFAULTS, ...chosen });
        expect(new Set([item, ...item.study].map(({ hypothesis }) => hypothesis)).size).toBe(4);
        for (const example of item.study) {
          expect(example.type).toBe(type);
          expect(chosen.alignment === 'aligned' ? split.tested : split.seen).toContain(example.length);
        }
      },
    );
    fc.assert(property, { seed: 1, numRuns: 120 });
  });
});

test('a small base is the proof plus distractors that each share a term with it', () => {
  const property = fc.property(fc.nat(), fc.nat(12), fc.constantFrom(...CELLS), (seed, baseSize, cell) => {
    const { knowledgeBase, premises } = generator({ seed, baseSize }).item(cell, 0);
    const distractors = knowledgeBase.filter((premise) => !premises.includes(premise));
    expect(distractors).toHaveLength(baseSize);
    for (const distractor of distractors)
      expect([...termsIn([distractor])].some((term) => termsIn(premises).has(term))).toBe(true);
  });
  fc.assert(property, { seed: 2, numRuns: 200 });
});

test.each([1, 2, 4, 'paper'])('no surface rule solves long items at base size %s', (baseSize) => {
  const items = generator({ baseSize });
  const long = CELLS.filter(({ length }) => length >= 5).flatMap((cell) => [items.item(cell, 0), items.item(cell, 1)]);
  expect(mean(long.map((item) => Number(solvingRules(item).length > 0)))).toBeLessThan(0.02);
});

test.each(['paper', 3])('an item depends on its seed, cell and index alone at base size %s', (baseSize) => {
  const busy = generator({ baseSize, prompt: 'mind' });
  for (const cell of CELLS.toReversed()) busy.item(cell, 4);
  const [cell] = CELLS.slice(30);
  expect(busy.item(cell, 4)).toEqual(generator({ baseSize, prompt: 'mind' }).item(cell, 4));
  expect(generator({ baseSize, seed: 2 }).item(cell, 3).knowledgeBase).not.toEqual(
    generator({ baseSize }).item(cell, 4).knowledgeBase,
  );
});

test('a seed gives the same item in every release', () => {
  expect(generator({ baseSize: 2 }).item({ type: 6, length: 2 }, 0)).toMatchInlineSnapshot(`
    {
      "base": "s1-t6-l2-i0",
      "hypothesis": "no seltu are tormu",
      "id": "s1-t6-l2-i0",
      "knowledgeBase": [
        "all dunpek are jarnu",
        "some baldov are seltu",
        "all jarnu are baldov",
        "no seltu are jarnu",
        "all tormu are dunpek",
      ],
      "length": 2,
      "premises": [
        "all tormu are dunpek",
        "all dunpek are jarnu",
        "no seltu are jarnu",
      ],
      "type": 6,
    }
  `);
  expect(generator().item({ type: 4, length: 3 }, 0).premises).toMatchInlineSnapshot(`
    [
      "all malbol are torjo",
      "all torjo are mordov",
      "all mordov are helbek",
    ]
  `);
});

test('at paper size a few bases serve all the cells', () => {
  const items = generator();
  expect(new Set(CELLS.map((cell) => items.item(cell, 0).base)).size).toBeLessThan(10);
});

test('study examples that no base can hold are refused', () => {
  const items = generator({ prompt: 'mind', span: [0, 0] });
  expect(() => items.item({ type: 6, length: 0 }, 0)).toThrow(/No paper-size base holds a type 6 item/);
});
