import { expect } from 'vitest';
import { readFixture } from './fixtures';
import { agreement, answersOf, requestsOf } from './reference';

/** The model tokenizes, answers and computes every layer as the named reference from Python did. */
export async function expectParity({ tokenizer, complete, architecture }, name, cases, tolerance) {
  const expected = readFixture(`references/${name}.json`);
  for (const { prompt, promptTokens } of expected.cases)
    expect(tokenizer.encodePrompt(prompt).tokens).toEqual(promptTokens);
  const { completions } = await complete(requestsOf(expected));
  const { same, layerError, logProbabilityError } = agreement(completions, answersOf(expected), architecture.layers);
  expect(same).toBe(cases);
  expect(Math.max(layerError, logProbabilityError)).toBeLessThan(tolerance);
}
