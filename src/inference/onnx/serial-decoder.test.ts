import { expect, test } from 'vitest';
import { checkpointFiles } from '../../../e2e/support/fixtures';
import { filesOf, logitsAfter, openModel } from '../../../e2e/support/node-engine';
import { SerialDecoder } from './serial-decoder';

const native = await openModel(filesOf(checkpointFiles()), 32);
const start = 'all a are b, no b are c; '.repeat(12);
const options = ['all a are b', 'no b are c', 'some c are not a'];
const requests = ['first', 'second', 'third'].flatMap((word) => {
  const request = { prompt: { text: `${start}${word}:` }, maxTokens: 6 };
  const grammar = { lists: [{ opening: ' ', options, separator: ', ', take: 'distinct' }], endings: ['.'] };
  return [
    { ...request, id: `free ${word}` },
    { ...request, id: `list ${word}`, grammar },
    { ...request, id: `choice ${word}`, candidates: options, endings: ['.'] },
  ];
});

/** The native engine's weights, behind the one operation that transformers.js gives. */
async function serially(asked, readsSeveralAfterCache = true) {
  const live = new Set();
  const passes = [];
  async function read(added, before) {
    if (before) expect(live).toContain(before);
    const tokens = [...(before?.tokens ?? []), ...added];
    const reading = {
      tokens,
      logits: logitsAfter(native.network, tokens),
      free: () => expect(live.delete(reading)).toBe(true),
    };
    live.add(reading);
    passes.push({ from: tokens.length - added.length, count: added.length });
    return reading;
  }
  const decoder = new SerialDecoder({ read, readsSeveralAfterCache }, native.tokenizer, native.architecture);
  for (const request of asked) decoder.submit(request);
  const completions = [];
  while (decoder.unfinished > 0) completions.push(...(await decoder.step()));
  await decoder.free();
  expect(live.size).toBe(0);
  return { completions, passes };
}

test.each([true, false])(
  'free, constrained and chosen answers are the native engine’s, and all state is freed (%s)',
  async (several) => {
    const { completions: expected } = await native.complete(requests);
    const { completions, passes } = await serially(requests, several);
    for (const { id, text, tokens, cutOff, logProbabilities } of expected) {
      const near = logProbabilities.map((value) => expect.closeTo(value, 4));
      expect(completions.find((found) => found.id === id)).toMatchObject({
        text,
        tokens,
        cutOff,
        logProbabilities: near,
      });
    }
    expect(passes.some(({ from, count }) => from > 0 && count > 1)).toBe(several);
  },
);

test('a shared start is read once, and a prompt is cut at the same places with it as without', async () => {
  const [first, , , second] = requests;
  const { passes: alone } = await serially([second]);
  const { passes: together } = await serially([first, second]);
  expect(together.filter(({ from }) => from === 0)).toHaveLength(1);
  expect(together.slice(1 - alone.length)).toEqual(alone.slice(1));
});
