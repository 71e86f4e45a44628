import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkpointFiles, fixture, folderFiles, readFixture, ROOT, withJsonChanges } from '../../e2e/support/fixtures';
import { traceErrors } from '../../e2e/support/knockout';
import { filesOf, openModel } from '../../e2e/support/node-engine';
import { relativeError } from '../stats/series';

test.each([
  ['qwen2', {}],
  ['qwen2', { stepTokens: 5 }],
  ['mistral', {}],
])(
  'knockout, every site, the lens and attention match transformers under the same mask: %s %o',
  async (family, tuning) => {
    const reference = readFixture(`references/knockout-${family}.json`);
    const { inspect } = await openModel(filesOf(checkpointFiles(family)), 32);
    const inspections = reference.cases.map(({ inspection }) => inspection);
    const { rankError, ...errors } = traceErrors(await inspect(inspections, tuning), reference);
    expect(Math.max(...Object.values(errors))).toBeLessThan(1e-4);
    expect(rankError).toBe(0);

    const unmasked = inspections.map((inspection) => ({ ...inspection, hidden: [] }));
    const { layerError, attentionError } = traceErrors(await inspect(unmasked), reference);
    expect(Math.min(layerError, attentionError)).toBeGreaterThan(0.05);
  },
);

test('with ALiBi, a hidden token still counts towards the distances across it', async () => {
  const tiny = folderFiles(join(ROOT, 'models/tiny'));
  const alibi = withJsonChanges(tiny, 'config.json', { model_type: 'lengthwise', position_encoding: 'alibi' });
  const { inspect } = await openModel(filesOf(alibi), 32);
  const [hidden, otherHidden, removed] = await inspect([
    { id: 'a', tokens: [5, 6, 7, 8, 9, 10], hidden: [2, 3], captured: [5] },
    { id: 'b', tokens: [5, 6, 20, 21, 9, 10], hidden: [2, 3], captured: [5] },
    { id: 'c', tokens: [5, 6, 9, 10], captured: [3] },
  ]).then((traces) => traces.map(({ activations }) => activations[0].residual));
  expect(otherHidden).toEqual(hidden);
  expect(relativeError(removed, hidden)).toBeGreaterThan(1e-3);
});

test('among equal tokens, ALiBi’s attention falls by each head’s slope', async () => {
  const { inspect } = await openModel(filesOf(folderFiles(join(ROOT, 'models/tiny-sequence'))), 32);
  const [{ attention }] = await inspect([{ id: 'a', tokens: [5, 5, 5], attending: [2] }]);
  const slopes = attention[0][0].map(([far, near]) => Math.log(near / far));
  expect(slopes).toEqual([2, 4, 6, 8].map((power) => expect.closeTo(2 ** -power, 5)));
});

test('each token gets its own text, and a character of several tokens goes to the last', async () => {
  const { tokenizer } = await openModel(filesOf(folderFiles(fixture('models/qwen2'))), 32);
  const text = 'Zoë has 🙂 in 東京 <|im_end|> now';
  const { pieces } = tokenizer.spell(tokenizer.encodePrompt({ text }).tokens);
  expect(pieces.join('')).toBe(text);
  expect(pieces).toEqual(expect.arrayContaining(['', '🙂', '<|im_end|>']));
});
