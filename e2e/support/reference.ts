import type { Completion, DecodeRequest } from '../../src/inference/request';
import type { PromptText } from '../../src/model/tokenizer';
import { integers, relativeError } from '../../src/stats/series';

/** What bench/reference/greedy.py writes. */
export interface Reference {
  maxTokens: number;
  cases: {
    prompt: PromptText;
    promptTokens: number[];
    tokens: number[];
    logProbabilities: number[];
    activations: { prompt: string; answer: string };
  }[];
}

export type Answered = Pick<Completion, 'id' | 'tokens' | 'logProbabilities'> & {
  activations: Record<'prompt' | 'answer', ArrayLike<number>>;
};

export const floats = (base64: string) => new Float32Array(Uint8Array.from(Buffer.from(base64, 'base64')).buffer);

export function requestsOf({ cases, maxTokens }: Reference): DecodeRequest[] {
  return cases.map(({ prompt }, index) => ({ id: String(index), prompt, maxTokens }));
}

export function answersOf({ cases }: Reference): Answered[] {
  return cases.map(({ tokens, logProbabilities, activations }, index) => ({
    id: String(index),
    tokens,
    logProbabilities,
    activations: { prompt: floats(activations.prompt), answer: floats(activations.answer) },
  }));
}

/** The same with no activations, for an engine that gives none. */
export function tokenAgreement(actual: Omit<Answered, 'activations'>[], reference: Reference) {
  const bare = (answers: typeof actual) =>
    answers.map((answer) => ({ ...answer, activations: { prompt: [1], answer: [1] } }));
  const { same, of, logProbabilityError } = agreement(bare(actual), bare(answersOf(reference)), 0);
  return { same, of, logProbabilityError };
}

/** How many answers have the same tokens, and over those the worst error of any one layer or log-probability. */
export function agreement(actual: Answered[], expected: Answered[], layers: number) {
  let [same, layerError, logProbabilityError] = [0, 0, 0];
  for (const wanted of expected) {
    const got = actual.find(({ id }) => id === wanted.id);
    if (got?.tokens.join() !== wanted.tokens.join()) continue;
    same++;
    for (const position of ['prompt', 'answer'] as const) {
      const [a, b] = [got, wanted].map(({ activations }) => Float32Array.from(activations[position]));
      const width = b.length / (layers + 1);
      for (const layer of integers(0, layers)) {
        const [start, end] = [layer * width, (layer + 1) * width];
        layerError = Math.max(layerError, relativeError(a.subarray(start, end), b.subarray(start, end)));
      }
    }
    const differences = wanted.logProbabilities.map((value, index) => Math.abs(value - got.logProbabilities[index]));
    logProbabilityError = Math.max(logProbabilityError, ...differences);
  }
  return { same, of: expected.length, layerError, logProbabilityError };
}
