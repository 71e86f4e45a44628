import type { ItemType, Sketch } from '../grid';
import type { Form } from './formula';

export interface InferenceType extends ItemType {
  hypothesisForm: Form;
  /** The proof, where a→b is a chain of "all" premises. */
  pattern: string;
}

// prettier-ignore
const SKETCHES: Record<number, Sketch> = {
  1: { terms: { a: [0, 0], b: [2, 0], c: [3, 2], d: [1, 2] }, links: ['aAb', 'cAd', 'aOd'], goal: 'bOc' },
  2: { terms: { a: [0, 1.5], m: [1.5, 1.5], b: [3, 1.5] }, links: ['aAm', 'mAb'], goal: 'aAb' },
  3: { terms: { a: [0, 0], b: [3, 0], e: [0.4, 2], d: [1.7, 2], c: [3, 2] }, links: ['aAb', 'cAd', 'aAe', 'dEe'], goal: 'bOc' },
  4: { terms: { a: [0.3, 1], b: [2.6, 0], c: [2.6, 2] }, links: ['aAb', 'aAc'], goal: 'bIc' },
  5: { terms: { a: [0, 0], b: [3, 0], e: [0, 2], f: [1, 2], d: [2, 2], c: [3, 2] }, links: ['aAb', 'cAd', 'eAf', 'aIe', 'dEf'], goal: 'bOc' },
  6: { terms: { a: [0.4, 0], b: [2.6, 0], c: [0.4, 2], d: [2.6, 2] }, links: ['aAb', 'cAd', 'bEd'], goal: 'aEc' },
  7: { terms: { a: [0.4, 0], b: [2.6, 0], c: [0.4, 2], d: [2.6, 2] }, links: ['aAb', 'cAd', 'aIc'], goal: 'bId' },
};

// prettier-ignore
export const INFERENCE_TYPES: readonly InferenceType[] = [
  { type: 1, name: 'Carry an exception', sketch: SKETCHES[1], shortest: 0, published: [0, 9], hypothesisForm: 'O', pattern: 'a→b, c→d, some a are not d ⊢ some b are not c' },
  { type: 2, name: 'Follow a chain', sketch: SKETCHES[2], shortest: 1, published: [1, 10], hypothesisForm: 'A', pattern: 'a→b ⊢ all a are b' },
  { type: 3, name: 'Fork, then exclude', sketch: SKETCHES[3], shortest: 0, published: [0, 19], hypothesisForm: 'O', pattern: 'a→b, c→d, a→e, no d are e ⊢ some b are not c' },
  { type: 4, name: 'Meet at a fork', sketch: SKETCHES[4], shortest: 1, published: [1, 11], hypothesisForm: 'I', pattern: 'a→b, a→c ⊢ some b are c' },
  { type: 5, name: 'Overlap, then exclude', sketch: SKETCHES[5], shortest: 0, published: [7, 19], hypothesisForm: 'O', pattern: 'a→b, c→d, e→f, some a are e, no d are f ⊢ some b are not c' },
  { type: 6, name: 'Carry an exclusion', sketch: SKETCHES[6], shortest: 0, published: [0, 18], hypothesisForm: 'E', pattern: 'a→b, c→d, no b are d ⊢ no a are c' },
  { type: 7, name: 'Carry an overlap', sketch: SKETCHES[7], shortest: 0, published: [0, 13], hypothesisForm: 'I', pattern: 'a→b, c→d, some a are c ⊢ some b are d' },
];

export function inferenceType(type: number): InferenceType {
  return INFERENCE_TYPES[type - 1];
}
