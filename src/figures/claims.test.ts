// Each computed sentence, on data where its claim is false: it may make the claim one time in twenty.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { sharedData } from '../../e2e/support/fixtures';
import { noiseItems } from '../../e2e/support/observations';
import { rateOf, simulatedAnswers, STAGGERED } from '../../e2e/support/simulated-runs';
import { readResultTable } from '../formats/published';
import { answeredIn } from '../formats/run-file';
import { auditProbe } from '../probes/audit';
import { scoreLayers } from '../probes/fit-curves';
import { fitTokenMap } from '../probes/token-probes';
import { fitTransfer } from '../probes/transfer';
import { taskExperiment } from '../experiments/presets';
import { seededRandom } from '../stats/random';
import { integers } from '../stats/series';
import { accuracySentence } from './accuracy-sentence';
import { heatmapFigure } from './heatmap';
import { auditSentence, curveSentence, pathwaysSentence, transferSentence } from './verdicts';

const changeIn = (sentence) => {
  const [first, last] = sentence.match(/\d+(?=%)/g).map(Number);
  return /^Too few/.test(sentence) ? undefined : last - first;
};

describe('the heatmap', () => {
  const sentenceOf = (spec, accuracy, perCell, seed) =>
    accuracySentence(spec, [simulatedAnswers(spec, accuracy, perCell, seed)]);

  test('takes no harder type for an effect of length, and no easier one hides it', () => {
    const byTypeAlone = ({ type }) => ([3, 5].includes(type) ? 0.2 : 0.9);
    expect(
      rateOf(40, (seed) => Math.abs(changeIn(sentenceOf(STAGGERED, byTypeAlone, 30, seed)) ?? 0) > 10),
    ).toBeLessThanOrEqual(0.05);
    const falling = ({ type, length }) => ([3, 5].includes(type) ? 1.1 : 0.7) - 0.02 * length;
    expect(changeIn(sentenceOf(STAGGERED, falling, 100, 1))).toBeLessThan(-15);
  });

  test.each([{}, { regime: 'short-to-long', includeSeen: true }])(
    'says that one item a cell is too few: %j',
    (settings) => {
      const spec = { experiment: { ...taskExperiment('parity'), ...settings } };
      expect(rateOf(200, (seed) => !sentenceOf(spec, () => 0.5, 1, seed).startsWith('Too few'))).toBeLessThanOrEqual(
        0.05,
      );
    },
  );

  test('draws staggered types apart, and pools them only where all have a length', () => {
    const { data } = heatmapFigure({ spec: STAGGERED }, [simulatedAnswers(STAGGERED, () => 1, 1, 1)], {
      width: 900,
      height: 600,
    });
    const lines = data.filter(({ yaxis, name }) => yaxis === 'y2' && name && !/Chance|Rule/.test(name));
    expect([lines.length, lines.at(-1).x]).toEqual([8, [7, 8, 9]]);
  });

  test.skipIf(!sharedData('premise-selection'))(
    'shows the fall in the paper’s own table (skipped without LENGTHWISE_DATA)',
    () => {
      const { runs } = readResultTable(
        readFileSync(sharedData('premise-selection/published-short-to-long.csv'), 'utf8'),
      );
      for (const { spec, answersBySeed } of runs.map(answeredIn))
        expect(changeIn(accuracySentence(spec, answersBySeed))).toBeLessThan(-7);
    },
  );
});

/** Correctness follows from type and length, and the activations show those and nothing more. */
function confounded(count, seed, isStaggered = false) {
  const drawn = noiseItems(count, seed);
  const random = seededRandom('labels', seed);
  for (const { labels, rows } of drawn.items) {
    labels.type = random.int(1, 3);
    if (isStaggered) labels.length += 3 * labels.type;
    labels.correctness = Number(random.float() < 1 - (labels.length - (isStaggered ? 3 * labels.type : 0)) / 9);
    for (const row of rows) [row[0], row[labels.type]] = [2 * labels.length, 4];
  }
  return drawn;
}

const curveOf = ({ items, source }) => curveSentence('correctness', scoreLayers(items, source, ['correctness']));
const auditOf = ({ items, source }) => {
  const audit = auditProbe(items, source);
  return audit.scores ? auditSentence(audit.scores) : '';
};
function transferOf({ items, source }, measure = 'auc') {
  const parts = [0, 1].map((side) => ({
    name: `${side}`,
    items: items.filter((_, place) => (place >> 1) % 2 === side),
  }));
  return transferSentence(fitTransfer(parts, source, 2), measure);
}

describe.each([
  ['the curve', curveOf, /^Better/],
  ['the audit', auditOf, /^Better/],
  ['transfer', transferOf, /^Clearly better/],
])('%s', (_, sentenceOf, claim) => {
  test.each([
    ['noise', (seed) => noiseItems(80, seed)],
    ['a length confound', (seed) => confounded(160, seed)],
    ['a length confound on few items', (seed) => confounded(60, seed)],
    ['staggered types', (seed) => confounded(160, seed, true)],
  ])('seldom finds a probe better on %s', (_, draw) => {
    expect(rateOf(40, (seed) => claim.test(sentenceOf(draw(seed))))).toBeLessThanOrEqual(0.05);
  });

  test('does not deny a signal on too few items, and finds it on enough', () => {
    const knowing = (count, seed) => {
      const drawn = noiseItems(count, seed);
      for (const { rows, labels } of drawn.items) rows[2][20] += labels.correctness;
      return sentenceOf(drawn);
    };
    const few = integers(1, 20).map((seed) => knowing(48, seed));
    expect(few.filter((sentence) => /^(No|Worse)/.test(sentence)).length).toBeLessThanOrEqual(1);
    expect(few).toContainEqual(expect.stringMatching(/^Too few items to tell/));
    expect(knowing(400, 1)).toMatch(claim);
  });
});

test('a probe seldom beats a confidence that is as blind', () => {
  expect(rateOf(40, (seed) => /^Clearly/.test(transferOf(noiseItems(120, seed), 'gain')))).toBeLessThanOrEqual(0.05);
});

test('pathways that are alike are seldom said to differ, and a probe at chance has none', () => {
  const sentenceOf = (auc, seed) => {
    const random = seededRandom('pathways', seed);
    const group = () => ({ n: 100, correct: integers(1, 100).filter(() => random.float() < 0.5).length });
    const points = integers(1, 12).map(() => ({ auc, question: group(), answer: group() }));
    return pathwaysSentence([{ sets: [{ n: 200, points }] }]);
  };
  expect(rateOf(200, (seed) => sentenceOf(0.9, seed).includes('more accurate'))).toBeLessThanOrEqual(0.05);
  expect(sentenceOf(0.58, 1)).toContain('the groups tell nothing');
});

test('a token probe of noise is seldom above its baseline, and on few tokens it cannot tell', () => {
  const verdicts = integers(1, 40).map((seed) => {
    const random = seededRandom('tokens', seed);
    const tokens = integers(1, 150).map((place) => ({
      ...{ group: `${place}`, length: 1, seen: true, token: 0, value: random.int(0, 1) },
      stream: Float32Array.from({ length: 24 }, () => random.float()),
    }));
    return fitTokenMap(tokens, 'flag', { layers: 2, width: 8 }).seen.verdict;
  });
  expect(verdicts.filter((verdict) => verdict === 'above').length).toBeLessThanOrEqual(2);
  expect(verdicts.filter((verdict) => verdict === 'unclear').length).toBeGreaterThan(30);
});
