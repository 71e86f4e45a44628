import { groupBy } from './series';

/** A score as a function of how many times each item counts, so that a bootstrap sorts only once. NaN if undefined. */
export type WeightedScore = (weights: ArrayLike<number>) => number;

/**
 * The share of (positive, negative) pairs that the predictions put in order, ties counting half. Only pairs within
 * a fold count: each fold has its own model, and comparing across them biases a signal-free AUC below 0.5.
 */
export function foldAuc(
  labels: readonly number[],
  predictions: readonly number[],
  folds: readonly number[],
): WeightedScore {
  const ascending = [...labels.keys()].sort((a, b) => predictions[a] - predictions[b]);
  const tiesByFold = [...groupBy(ascending, (item) => folds[item]).values()].map((items) => [
    ...groupBy(items, (item) => predictions[item]).values(),
  ]);
  return (weights) => {
    let ordered = 0;
    let pairs = 0;
    for (const ties of tiesByFold) {
      let positives = 0;
      let negatives = 0;
      for (const tie of ties) {
        let tiedPositives = 0;
        let tiedNegatives = 0;
        for (const item of tie) {
          if (labels[item] === 1) tiedPositives += weights[item];
          else tiedNegatives += weights[item];
        }
        ordered += tiedPositives * (negatives + tiedNegatives / 2);
        positives += tiedPositives;
        negatives += tiedNegatives;
      }
      pairs += positives * negatives;
    }
    return ordered / pairs;
  };
}

export function accuracy(labels: readonly number[], predictions: readonly number[]): WeightedScore {
  return (weights) => weightedMean(weights, (item) => Number(labels[item] === predictions[item]));
}

export function rSquared(labels: readonly number[], predictions: readonly number[]): WeightedScore {
  return (weights) => {
    const centre = weightedMean(weights, (item) => labels[item]);
    const variance = weightedMean(weights, (item) => (labels[item] - centre) ** 2);
    return variance > 0 ? 1 - weightedMean(weights, (item) => (labels[item] - predictions[item]) ** 2) / variance : NaN;
  };
}

function weightedMean(weights: ArrayLike<number>, valueOf: (item: number) => number): number {
  let total = 0;
  let count = 0;
  for (let item = 0; item < weights.length; item++) {
    total += weights[item] * valueOf(item);
    count += weights[item];
  }
  return total / count;
}
