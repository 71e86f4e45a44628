import { accuracy, foldAuc, rSquared, type WeightedScore } from '../stats/scores';
import { groupBy, sum } from '../stats/series';
import type { Observation, Target } from './curve';
import { FOLDS } from './folds';
import type { LabelKind } from './losses';

export interface TargetRules {
  kind: LabelKind;
  score(labels: number[], predictions: number[], folds: number[]): WeightedScore;
  chance(labels: number[]): number;
  /** What the surface baseline may know. */
  surface(observations: readonly Observation[]): number[][];
  /** What a fit still needs of the labels, if anything. */
  lacks(labels: number[]): string | undefined;
}

const MIN_ITEMS = 20;
const MIN_OF_RARER_CLASS = 8;

function oneHot(values: (string | number)[]): number[][] {
  const distinct = [...new Set(values)];
  return values.map((value) => distinct.map((other) => Number(value === other)));
}

function sizeAndForm(observations: readonly Observation[]): number[][] {
  const forms = oneHot(observations.map(({ form }) => form));
  return observations.map(({ promptTokens }, item) => [promptTokens, ...forms[item]]);
}

const needsVariety = (noun: string) => (labels: number[]) =>
  new Set(labels).size < 2 ? `Needs items of at least two ${noun}.` : undefined;

export const TARGET_RULES: Record<Target, TargetRules> = {
  correctness: {
    kind: 'binary',
    score: foldAuc,
    chance: () => 0.5,
    surface(observations) {
      const types = oneHot(observations.map(({ labels }) => labels.type));
      const lengths = oneHot(observations.map(({ labels }) => labels.length));
      return observations.map(({ labels, promptTokens }, item) => [
        promptTokens,
        labels.length,
        ...types[item],
        ...lengths[item],
      ]);
    },
    lacks(labels) {
      const right = sum(labels);
      const wrong = labels.length - right;
      return Math.min(right, wrong) < MIN_OF_RARER_CLASS
        ? `Needs ${MIN_OF_RARER_CLASS} right and ${MIN_OF_RARER_CLASS} wrong answers; there are ${right} right and ${wrong} wrong.`
        : undefined;
    },
  },
  type: {
    kind: 'classes',
    score: accuracy,
    chance: (labels) =>
      Math.max(...[...groupBy(labels, (label) => label).values()].map(({ length }) => length)) / labels.length,
    surface: sizeAndForm,
    lacks: needsVariety('types'),
  },
  length: { kind: 'number', score: rSquared, chance: () => 0, surface: sizeAndForm, lacks: needsVariety('lengths') },
};

/** Why the target cannot be probed yet, if it cannot. */
export function missingData(observations: readonly Observation[], target: Target): string | undefined {
  const lacking = TARGET_RULES[target].lacks(observations.map(({ labels }) => labels[target]));
  if (lacking) return lacking;
  if (observations.length < MIN_ITEMS) return `Needs ${MIN_ITEMS} items; there are ${observations.length}.`;
  const groups = new Set(observations.map(({ group }) => group)).size;
  return groups < FOLDS
    ? `Needs items from ${FOLDS} knowledge bases or questions, one for each fold; there are ${groups}.`
    : undefined;
}
