import type { Outcome } from '../experiments/results';

const LEAST_ANSWERS = 4;

/** Says so where a low score may come from how the model was asked, and not from what it can do. */
export function answerWarnings(results: readonly Pick<Outcome, 'response' | 'cutOff' | 'correct'>[]): string[] {
  const empty = results.filter(({ response }) => response.trim() === '').length;
  const cutOff = results.filter(({ response, cutOff, correct }) => cutOff && !correct && response.trim()).length;
  if (results.length < LEAST_ANSWERS || 2 * (empty + cutOff) <= results.length) return [];
  const outOf = (count: number) =>
    `${count.toLocaleString('en')} of ${results.length.toLocaleString('en')} answers are`;
  const findings = [
    empty > 0 && `${outOf(empty)} empty`,
    cutOff > 0 && `${outOf(cutOff)} cut off at the token limit`,
  ].filter(Boolean);
  const advice = empty > cutOff ? 'Try the other layout, or solved examples' : 'Try a higher limit, or solved examples';
  return [`${findings.join(', and ')}. They count as wrong, so the score may understate the model. ${advice}.`];
}

/** Such answers from the untuned model would make a tuning's gain look larger than it is. */
export function untunedWarnings(checkpoints: readonly { step: number; results: readonly Outcome[] }[]): string[] {
  const untuned = checkpoints.find(({ step }) => step === 0)?.results ?? [];
  return answerWarnings(untuned).map((warning) => `Before tuning, ${warning}`);
}
