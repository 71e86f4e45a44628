import { argMax, logSumExp, mean } from '../stats/series';
import type { Features } from './features';
import { addScaled, dot } from './kernels';
import { minimise } from './minimise';

/** Binary labels are 0 and 1; classes are any integers. */
export type LabelKind = 'binary' | 'classes' | 'number';

/** Returns one row's loss, and overwrites its outputs with the loss's slope in each. */
type Loss = (outputs: Float64Array, row: number) => number;

/**
 * Fits on the first `labels.length` rows and predicts the rest: a log-odds, a class or a number.
 * It minimises the summed loss plus `penalty` / 2 × the squared weights, with a free intercept. In scikit-learn's
 * terms that is LogisticRegression(C = 1 / penalty) or Ridge(alpha = penalty).
 */
export function fitAndPredict(features: Features, labels: number[], kind: LabelKind, penalty: number): number[] {
  // About the loss's second derivative.
  const bend = kind === 'number' ? 1 : 0.1;
  const fit = (outputCount: number, loss: Loss) =>
    heldOutOutputs(features, labels.length, outputCount, loss, bend, penalty);
  if (kind === 'number') {
    const centre = mean(labels);
    const squared: Loss = (outputs, row) => (outputs[0] -= labels[row] - centre) ** 2 / 2;
    return fit(1, squared).map(([output]) => output + centre);
  }
  if (kind === 'binary') {
    const logistic: Loss = (outputs, row) => {
      const [logit] = outputs;
      outputs[0] = 1 / (1 + Math.exp(-logit)) - labels[row];
      return Math.max(logit, 0) + Math.log1p(Math.exp(-Math.abs(logit))) - labels[row] * logit;
    };
    return fit(1, logistic).map(([logit]) => logit);
  }
  const classes = [...new Set(labels)].sort((a, b) => a - b);
  if (classes.length <= 2) {
    const isSecond = labels.map((label) => Number(label !== classes[0]));
    return fitAndPredict(features, isSecond, 'binary', penalty).map(
      (logit) => classes[logit > 0 ? classes.length - 1 : 0],
    );
  }
  const classOfRow = labels.map((label) => classes.indexOf(label));
  const softmax: Loss = (outputs, row) => {
    const total = logSumExp(outputs);
    const loss = total - outputs[classOfRow[row]];
    for (let k = 0; k < outputs.length; k++) outputs[k] = Math.exp(outputs[k] - total);
    outputs[classOfRow[row]] -= 1;
    return loss;
  };
  return fit(classes.length, softmax).map((outputs) => classes[argMax(outputs)]);
}

function heldOutOutputs(
  features: Features,
  trainRows: number,
  outputCount: number,
  loss: Loss,
  bend: number,
  penalty: number,
): Float64Array[] {
  const { rows, columns, values } = features;
  const weightCount = outputCount * columns;
  // Rows of a Cholesky factor end in zeros, which are half of the work.
  const used = Array.from({ length: rows }, (_, row) => {
    return values.subarray(row * columns, (row + 1) * columns).findLastIndex((value) => value !== 0) + 1;
  });
  const writeOutputs = (point: Float64Array, row: number, outputs: Float64Array) => {
    for (let k = 0; k < outputCount; k++) {
      outputs[k] = point[weightCount + k] + dot(values, row * columns, point, k * columns, used[row]);
    }
    return outputs;
  };

  // Columns differ greatly in size, and the solver needs far fewer steps when it knows by how much.
  const curvatures = new Float64Array(weightCount + outputCount).fill(penalty).fill(bend * trainRows, weightCount);
  for (let row = 0; row < trainRows; row++) {
    for (let j = 0; j < used[row]; j++) curvatures[j] += bend * values[row * columns + j] ** 2;
  }
  for (let k = 1; k < outputCount; k++) curvatures.copyWithin(k * columns, 0, columns);

  const slopes = new Float64Array(outputCount);
  const best = minimise((point, gradient) => {
    gradient.fill(0);
    addScaled(gradient, 0, penalty, point, 0, weightCount);
    let total = (penalty / 2) * dot(point, 0, point, 0, weightCount);
    for (let row = 0; row < trainRows; row++) {
      total += loss(writeOutputs(point, row, slopes), row);
      for (let k = 0; k < outputCount; k++) {
        addScaled(gradient, k * columns, slopes[k], values, row * columns, used[row]);
        gradient[weightCount + k] += slopes[k];
      }
    }
    return total;
  }, curvatures);
  return Array.from({ length: rows - trainRows }, (_, i) =>
    writeOutputs(best, trainRows + i, new Float64Array(outputCount)),
  );
}
