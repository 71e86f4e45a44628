// Probes of a value at any token. They are fitted on some lengths and tested on all, to show where the value is lost.
import { groupResamples, type Estimate } from '../stats/bootstrap';
import { seededRandom } from '../stats/random';
import { accuracy } from '../stats/scores';
import { argMax, groupBy, inner, integers, mean } from '../stats/series';
import { clearedHeap, Features } from './features';
import { boundedScore, shuffledLabels } from './fit-curves';
import { groupedFolds } from './folds';
import { fitProbes, heldOutPredictions } from './linear-model';
import type { ModelShape } from './places';
import { standingOf, type Standing } from './verdict';

type ValueKind = 'flag' | 'number' | 'class';

export interface LabelledToken {
  /** Tokens of one group are never on both sides. */
  group: string;
  length: number;
  /** Whether probes may be fitted at its length. */
  seen: boolean;
  token: number;
  value: string | number;
  /** At every layer, end to end. */
  stream: Float32Array;
}

/** At one layer, over the seen or the unseen lengths. Each score is the share of tokens that are read right. */
export interface TokenFinding extends Estimate {
  n: number;
  control: number;
  baseline: number;
  verdict: Standing;
}

export interface TokenMap {
  /** How many tokens it was fitted on. */
  n: number;
  /** The one that reads the seen lengths best. */
  layer: number;
  seen: TokenFinding;
  unseen?: TokenFinding;
  /** `scores` and `controls` are by layer. */
  lengths: { length: number; seen: boolean; n: number; baseline: number; scores: number[]; controls: number[] }[];
}

/** There are many more tokens than a run has items, so it can be weaker than that of the curves. */
const PENALTY = 10;
const LEAST_TOKENS = 40;
const MOST_CLASSES = 64;
const RESAMPLES = 200;
const TESTED = 0;
const FITTED = 1;

function commonest(labels: number[]): number {
  const counts = [...groupBy(labels, (label) => label)];
  return counts[argMax(counts.map(([, places]) => places.length))][0];
}

function lacking(values: (string | number)[], kind: ValueKind): string | undefined {
  const { size } = new Set(values);
  if (values.length < LEAST_TOKENS)
    return `It needs ${LEAST_TOKENS} labelled tokens of the seen lengths, and there are ${values.length}.`;
  if (size < 2) return 'It has one value throughout the seen lengths.';
  const areTooMany = kind === 'class' && size > MOST_CLASSES;
  return areTooMany ? `It takes ${size} values, and a probe tells up to ${MOST_CLASSES} apart.` : undefined;
}

const rowsAt = (tokens: LabelledToken[], layer: number, width: number) =>
  tokens.map(({ stream }) => stream.subarray(layer * width, (layer + 1) * width));

/** A number counts as read where it rounds to the label. The baseline gives each token the label that it most often has. */
export function fitTokenMap(
  tokens: LabelledToken[],
  kind: ValueKind,
  { layers, width }: ModelShape,
): TokenMap | { missing: string } {
  const seenFolds = groupedFolds(tokens.flatMap(({ seen, group }) => (seen ? [group] : [])));
  const folds = tokens.map(({ seen }) => (seen && seenFolds.shift() ? FITTED : TESTED));
  const tested = [...tokens.keys()].filter((place) => folds[place] === TESTED);
  const fitted = [...tokens.keys()].filter((place) => folds[place] === FITTED);
  const missing = lacking(
    fitted.map((place) => tokens[place].value),
    kind,
  );
  if (missing) return { missing };
  const classes = new Map([...new Set(tokens.map(({ value }) => value))].map((value, index) => [value, index]));
  const labels = tokens.map(({ value }) => (kind === 'class' ? (classes.get(value) ?? 0) : Number(value)));
  const shuffled = [...labels];
  shuffledLabels(fitted.map((place) => labels[place])).forEach((label, index) => (shuffled[fitted[index]] = label));

  const usual = (places: number[]) => commonest(places.map((place) => labels[place]));
  const byToken = new Map(
    [...groupBy(fitted, (place) => tokens[place].token)].map(([token, places]) => [token, usual(places)]),
  );
  const overall = usual(fitted);
  const guesses = tokens.map(({ token }) => byToken.get(token) ?? overall);
  const features = new Features(clearedHeap(), folds, width, [[TESTED]]);
  const labellings = [labels, shuffled].map((values) => ({
    labels: values,
    kind: kind === 'number' ? kind : ('classes' as const),
  }));
  const byLayer = integers(0, layers).map((layer) => {
    features.load(rowsAt(tokens, layer, width));
    return heldOutPredictions(features, labellings, PENALTY).map((predictions) => predictions.map(Math.round));
  });

  const shareOf = (places: number[], read: number[]) =>
    mean(places.map((place) => Number(read[place] === labels[place])));
  const findingsOn = (places: number[]) => {
    const resamples = groupResamples(
      places.map((place) => tokens[place].group),
      RESAMPLES,
      seededRandom('bootstrap'),
    );
    const tested = places.map((place) => labels[place]);
    const baseline = shareOf(places, guesses);
    return byLayer.map(([read, control]) => ({
      ...boundedScore(
        accuracy(
          tested,
          places.map((place) => read[place]),
        ),
        resamples,
        false,
      ),
      ...{ n: places.length, control: shareOf(places, control), baseline },
    }));
  };
  const rivalOf = ({ baseline, control }: Omit<TokenFinding, 'verdict'>) => Math.max(baseline, control);
  const ofSeen = tested.filter((place) => tokens[place].seen);
  const ofUnseen = tested.filter((place) => !tokens[place].seen);
  const seen = findingsOn(ofSeen);
  const layer = argMax(seen.map(({ score }) => score));
  const unseen = ofUnseen.length > 0 ? findingsOn(ofUnseen)[layer] : undefined;
  return {
    n: fitted.length,
    layer,
    seen: { ...seen[layer], verdict: standingOf(seen, rivalOf(seen[layer])) },
    unseen: unseen && { ...unseen, verdict: standingOf([unseen], rivalOf(unseen)) },
    lengths: [...groupBy(tested, (place) => tokens[place].length)]
      .sort(([a], [b]) => a - b)
      .map(([length, places]) => ({
        length,
        seen: tokens[places[0]].seen,
        n: places.length,
        baseline: shareOf(places, guesses),
        scores: byLayer.map(([read]) => shareOf(places, read)),
        controls: byLayer.map(([, control]) => shareOf(places, control)),
      })),
  };
}

/** The way in which the probe's value rises, as long as the stream's usual distance from its mean. */
export function probeDirection(
  tokens: LabelledToken[],
  kind: ValueKind,
  layer: number,
  { width }: ModelShape,
): Float32Array {
  const missing = lacking(
    tokens.map(({ value }) => value),
    kind,
  );
  if (missing) throw new Error(`No probe of that label could be fitted to steer by. ${missing}`);
  const features = new Features(
    clearedHeap(),
    tokens.map(() => FITTED),
    width,
    [[TESTED]],
  );
  features.load(rowsAt(tokens, layer, width));
  const [{ weights }] = fitProbes(
    features,
    tokens.map(({ value }) => Number(value)),
    PENALTY,
    kind === 'flag' ? 'binary' : 'number',
  );
  const variance = features.overall.scales.reduce((total, scale) => total + (scale > 0 ? scale ** -2 : 0), 0);
  const factor = Math.sqrt(variance / inner(weights, weights));
  if (!Number.isFinite(factor))
    throw new Error(`At layer ${layer} those tokens are all alike, so a probe has no direction there.`);
  return Float32Array.from(weights, (weight) => factor * weight);
}
