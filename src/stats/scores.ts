import { groupBy, sum } from './series';

/** A score as a function of how many times each item counts, so that a bootstrap sorts only once. NaN if undefined. */
export interface WeightedScore {
  (weights: ArrayLike<number>): number;
  /** How many independent rights and wrongs it is worth. */
  size: number;
  /** Whether it is a share, from 0 to 1. */
  isShare: boolean;
}

/** How many coin tosses vary as much as an AUC does on noise, given each stratum's positives and negatives. */
export function aucSize(strata: readonly (readonly [number, number])[]): number {
  return (3 * sum(strata.map(([m, n]) => m * n)) ** 2) / sum(strata.map(([m, n]) => m * n * (m + n + 1))) || 0;
}

/** One score less another, on the same items. */
export function lead(score: WeightedScore, rival: WeightedScore): WeightedScore {
  const difference = (weights: ArrayLike<number>) => score(weights) - rival(weights);
  return Object.assign(difference, { size: score.size, isShare: false });
}

/**
 * The share of (positive, negative) pairs that the predictions put in order, ties counting half. Only pairs within
 * a fold count: each fold has its own model, and comparing across them biases a signal-free AUC below 0.5.
 */
export function foldAuc(
  labels: readonly number[],
  predictions: readonly number[],
  folds: readonly (number | string)[],
): WeightedScore {
  const ascending = [...labels.keys()].sort((a, b) => predictions[a] - predictions[b]);
  const tiesByFold = [...groupBy(ascending, (item) => folds[item]).values()].map((items) => [
    ...groupBy(items, (item) => predictions[item]).values(),
  ]);
  const strata = tiesByFold.map((ties) => {
    const tied = ties.flat();
    const positives = tied.filter((item) => labels[item] === 1).length;
    return [positives, tied.length - positives] as const;
  });
  const score = (weights: ArrayLike<number>) => {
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
  return Object.assign(score, { size: aucSize(strata), isShare: true });
}

export function accuracy(labels: readonly number[], predictions: readonly number[]): WeightedScore {
  const score = (weights: ArrayLike<number>) =>
    weightedMean(weights, (item) => Number(labels[item] === predictions[item]));
  return Object.assign(score, { size: labels.length, isShare: true });
}

export function rSquared(labels: readonly number[], predictions: readonly number[]): WeightedScore {
  const score = (weights: ArrayLike<number>) => {
    const centre = weightedMean(weights, (item) => labels[item]);
    const variance = weightedMean(weights, (item) => (labels[item] - centre) ** 2);
    return variance > 0 ? 1 - weightedMean(weights, (item) => (labels[item] - predictions[item]) ** 2) / variance : NaN;
  };
  return Object.assign(score, { size: labels.length, isShare: false });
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
