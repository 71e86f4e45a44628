import type { ItemType } from '../grid';
import type { Form } from './formula';

export interface InferenceType extends ItemType {
  hypothesisForm: Form;
  /** The proof, where a→b is a chain of "all" premises. */
  pattern: string;
}

// prettier-ignore
export const INFERENCE_TYPES: readonly InferenceType[] = [
  { type: 1, name: 'Carry an exception', shortest: 0, published: [0, 9], hypothesisForm: 'O', pattern: 'a→b, c→d, some a are not d ⊢ some b are not c' },
  { type: 2, name: 'Follow a chain', shortest: 1, published: [1, 10], hypothesisForm: 'A', pattern: 'a→b ⊢ all a are b' },
  { type: 3, name: 'Fork, then exclude', shortest: 0, published: [0, 19], hypothesisForm: 'O', pattern: 'a→b, c→d, a→e, no d are e ⊢ some b are not c' },
  { type: 4, name: 'Meet at a fork', shortest: 1, published: [1, 11], hypothesisForm: 'I', pattern: 'a→b, a→c ⊢ some b are c' },
  { type: 5, name: 'Overlap, then exclude', shortest: 0, published: [7, 19], hypothesisForm: 'O', pattern: 'a→b, c→d, e→f, some a are e, no d are f ⊢ some b are not c' },
  { type: 6, name: 'Carry an exclusion', shortest: 0, published: [0, 18], hypothesisForm: 'E', pattern: 'a→b, c→d, no b are d ⊢ no a are c' },
  { type: 7, name: 'Carry an overlap', shortest: 0, published: [0, 13], hypothesisForm: 'I', pattern: 'a→b, c→d, some a are c ⊢ some b are d' },
];

export function inferenceType(type: number): InferenceType {
  return INFERENCE_TYPES[type - 1];
}
