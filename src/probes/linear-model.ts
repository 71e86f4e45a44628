import { inner, sum } from '../stats/series';
import type { Features, Scaling } from './features';
import { lossFor, type LabelKind, type Loss } from './losses';
import { minimise, type Trial } from './minimise';

export interface Labelling {
  labels: number[];
  kind: LabelKind;
}

/** One labelling's model without some folds. Its point is each output's weights before preconditioning, and then the intercepts. */
class Fit {
  readonly loss: Loss;
  trial: Trial;
  private readonly search: ReturnType<typeof minimise>;
  private readonly scaling: Scaling;
  private readonly training: number[];
  private readonly columns: number;
  /** The intercepts in terms of the shared features, and the sums of the gradients. */
  readonly offsets: Float64Array;
  private readonly gradSums: Float64Array;
  private readonly weights: Float32Array;
  private value = 0;

  constructor(
    features: Features,
    { labels, kind }: Labelling,
    split: number,
    private readonly penalty: number,
  ) {
    const columns = (this.columns = features.columns);
    this.scaling = features.scalings[split];
    this.training = [...labels.keys()].filter((item) => !features.leftOut[split].includes(features.folds[item]));
    const { outputs, bend } = (this.loss = lossFor(kind, labels, this.training));
    this.offsets = new Float64Array(outputs);
    this.gradSums = new Float64Array(outputs);
    this.weights = new Float32Array(outputs * columns);
    const curvature = bend * this.training.length;
    this.search = minimise(
      new Float64Array(outputs * (columns + 1))
        .fill(curvature)
        .fill(curvature * features.preconditioner.variance + penalty, 0, outputs * columns),
    );
    this.trial = this.search.next().value;
  }

  writePoint(rows: Float32Array[]): void {
    rows.forEach((row, k) => row.set(this.trial.point.subarray(k * this.columns, (k + 1) * this.columns)));
  }

  /** Takes the trial's weights, and rewrites them as they apply to the shared features. */
  scaleWeights(rows: Float32Array[]): void {
    const { means, scales } = this.scaling;
    rows.forEach((row, k) => {
      this.weights.set(row, k * row.length);
      let offset = this.trial.point[this.weights.length + k];
      for (let j = 0; j < row.length; j++) offset -= (row[j] *= scales[j]) * means[j];
      this.offsets[k] = offset;
    });
  }

  outputsOf(rows: Float32Array[], item: number, outputs = new Float64Array(rows.length)): Float64Array {
    for (let k = 0; k < rows.length; k++) outputs[k] = rows[k][item] + this.offsets[k];
    return outputs;
  }

  /** Replaces each item's sums with the loss's gradients, which are 0 for an item that is held out. */
  writeGrads(rows: Float32Array[]): void {
    const outputs = new Float64Array(rows.length);
    this.gradSums.fill(0);
    let value = 0;
    let next = 0;
    for (let item = 0; item < rows[0].length; item++) {
      if (this.training[next] === item) {
        next++;
        value += this.loss.of(this.outputsOf(rows, item, outputs), item);
      } else outputs.fill(0);
      for (let k = 0; k < rows.length; k++) this.gradSums[k] += rows[k][item] = outputs[k];
    }
    this.value = value;
  }

  /** Turns the gradients' sums by column into the gradient in the weights. */
  writeGradient(rows: Float32Array[]): void {
    const { penalty, gradSums, weights } = this;
    const { means, scales } = this.scaling;
    let squares = 0;
    rows.forEach((row, k) => {
      for (let j = 0; j < row.length; j++) {
        const weight = weights[k * row.length + j];
        row[j] = (row[j] - means[j] * gradSums[k]) * scales[j] + penalty * weight;
        squares += weight * weight;
      }
    });
    this.value += (penalty / 2) * squares;
  }

  /** Takes the gradient in the point, and tells whether the search goes on. */
  advance(rows: Float32Array[]): boolean {
    [...rows, this.gradSums].forEach((row, k) => this.trial.gradient.set(row, k * this.columns));
    const { value: trial, done } = this.search.next(this.value);
    this.trial = trial;
    return !done;
  }
}

/** Computes every fit's sums at its trial point, and gives each fit its rows. */
function evaluate(features: Features, fits: Fit[]) {
  const space = features.workspace(sum(fits.map(({ loss }) => loss.outputs)));
  const shares = fits.map((fit) => ({
    fit,
    perColumn: space.perColumn.splice(0, fit.loss.outputs),
    perItem: space.perItem.splice(0, fit.loss.outputs),
  }));
  for (const { fit, perColumn } of shares) fit.writePoint(perColumn);
  space.precondition();
  for (const { fit, perColumn } of shares) fit.scaleWeights(perColumn);
  space.sumOverColumns();
  return { shares, space };
}

/**
 * A model for each labelling and each of `features.leftOut`. It minimises the summed loss plus `penalty` / 2 × the
 * squared weights, with a free intercept, on columns standardised without the folds left out. In scikit-learn's terms
 * that is LogisticRegression(C = 1 / penalty) or Ridge(alpha = penalty).
 */
function solve(features: Features, labellings: Labelling[], penalty: number) {
  features.preconditioner.learn(penalty);
  const fits = labellings.flatMap((labelling) =>
    features.leftOut.map((_, split) => new Fit(features, labelling, split, penalty)),
  );
  // The fits step together, so that the features are read once for all of them.
  for (let searching = fits; searching.length > 0;) {
    const { shares, space } = evaluate(features, searching);
    for (const { fit, perItem } of shares) fit.writeGrads(perItem);
    space.sumOverItems();
    for (const { fit, perColumn } of shares) fit.writeGradient(perColumn);
    space.precondition();
    searching = shares.filter(({ fit, perColumn }) => fit.advance(perColumn)).map(({ fit }) => fit);
  }
  return evaluate(features, fits).shares;
}

/** For each labelling, every item's prediction by the model that did not see its fold, or else by the first. */
export function heldOutPredictions(features: Features, labellings: Labelling[], penalty: number): number[][] {
  const { leftOut } = features;
  const shares = solve(features, labellings, penalty);
  return labellings.map((_, index) =>
    features.folds.map((fold, item) => {
      const { fit, perItem } =
        shares[
          index * leftOut.length +
            Math.max(
              0,
              leftOut.findIndex((held) => held.includes(fold)),
            )
        ];
      return fit.loss.prediction(fit.outputsOf(perItem, item));
    }),
  );
}

/** The log-odds of label 1, for a row of the kind that it was fitted on. */
export type Probe = ((row: Float32Array) => number) & { weights: Float64Array };

/** One for each of `features.leftOut`. They outlive the features, and apply to any item. */
export function fitProbes(
  features: Features,
  labels: number[],
  penalty: number,
  kind: 'binary' | 'number' = 'binary',
): Probe[] {
  const { means, scales } = features.overall;
  return solve(features, [{ labels, kind }], penalty).map(({ fit, perColumn }) => {
    const weights = scales.map((scale, column) => scale * perColumn[0][column]);
    const intercept = fit.offsets[0] - inner(weights, means);
    return Object.assign((row: Float32Array) => inner(weights, row) + intercept, { weights });
  });
}
