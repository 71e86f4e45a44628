import { argMax, mean } from '../stats/series';

/** Binary labels are 0 and 1; classes are any integers. */
export type LabelKind = 'binary' | 'classes' | 'number';

/** What a linear model of some outputs is fitted to, on the training items. */
export interface Loss {
  outputs: number;
  /** About its second derivative. */
  bend: number;
  /** Returns one item's loss, and overwrites its outputs with the loss's gradient in each. */
  of(outputs: Float64Array, item: number): number;
  /** A log-odds, a class or a number. */
  prediction(outputs: Float64Array): number;
}

export function lossFor(kind: LabelKind, labels: number[], training: number[]): Loss {
  const seen = training.map((item) => labels[item]);
  if (kind === 'number') return squared(labels, mean(seen));
  if (kind === 'binary') return logistic(labels);
  const classes = [...new Set(seen)].sort((a, b) => a - b);
  if (classes.length > 2)
    return softmax(
      labels.map((label) => classes.indexOf(label)),
      classes,
    );
  const binary = logistic(labels.map((label) => Number(label !== classes[0])));
  return { ...binary, prediction: (outputs) => classes[outputs[0] > 0 ? classes.length - 1 : 0] };
}

function squared(labels: number[], centre: number): Loss {
  return {
    outputs: 1,
    bend: 1,
    of: (outputs, item) => (outputs[0] -= labels[item] - centre) ** 2 / 2,
    prediction: (outputs) => outputs[0] + centre,
  };
}

function logistic(labels: number[]): Loss {
  return {
    outputs: 1,
    bend: 0.1,
    of(outputs, item) {
      const logit = outputs[0];
      const odds = Math.exp(-Math.abs(logit));
      outputs[0] = (logit > 0 ? 1 : odds) / (1 + odds) - labels[item];
      return Math.max(logit, 0) + Math.log(1 + odds) - labels[item] * logit;
    },
    prediction: (outputs) => outputs[0],
  };
}

function softmax(indices: number[], classes: number[]): Loss {
  return {
    outputs: classes.length,
    bend: 0.1,
    of(outputs, item) {
      const peak = outputs[argMax(outputs)];
      const shortfall = peak - outputs[indices[item]];
      let total = 0;
      for (let k = 0; k < outputs.length; k++) total += outputs[k] = Math.exp(outputs[k] - peak);
      for (let k = 0; k < outputs.length; k++) outputs[k] /= total;
      outputs[indices[item]] -= 1;
      return Math.log(total) + shortfall;
    },
    prediction: (outputs) => classes[argMax(outputs)],
  };
}
