import { reportedOverall } from '../formats/report';
import type { RunFile } from '../formats/run-file';
import { InputError } from './errors';

/** From `--min-accuracy`: a share, or a percentage with its sign. */
export function leastAccuracy(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const [, digits, percent] = /^(\d+\.?\d*|\.\d+)(%?)$/.exec(text) ?? [];
  const share = Number(digits) / (percent ? 100 : 1);
  if (share <= 1) return share;
  throw new InputError(`--min-accuracy is "${text}", but must be from 0 to 1, or a percentage such as 80%.`);
}

/** Throws, and so exits 1, where the run falls short. */
export function checkAccuracy(file: RunFile, least: number): void {
  const { correct, n } = reportedOverall(file);
  const found = `Accuracy is ${Number((correct / n).toFixed(4))} (${correct} of ${n})`;
  if (!(correct / n >= least)) throw new Error(`${found}, under the minimum of ${least}.`);
  console.error(`${found}, which meets the minimum of ${least}.`);
}
