import { afterAll, expect, test } from 'vitest';
import { checkpointFiles, fixture, folderFiles } from '../../../e2e/support/fixtures';
import { listen, mockHub, TOKEN } from '../../../e2e/support/mock-hub';
import { withPatience } from '../../net/fetch';
import { hubFiles, withToken } from './hub';
import { snapshotAt } from './model-id';

const [gguf] = Object.values(folderFiles(fixture('gguf/llama')));
const hub = await mockHub({
  'test/model': checkpointFiles(),
  'test/gated': checkpointFiles(),
  'test/model-ONNX': {
    'config.json': Buffer.from('{}'),
    'onnx/model.onnx': Buffer.from('graph'),
    'runs/log.json': Buffer.of(),
  },
  'test/model-GGUF': Object.fromEntries(
    ['m-q8_0', 'm-q4_k_m-00001-of-00002', 'm-q4_k_m-00002-of-00002'].map((name) => [`${name}.gguf`, gguf]),
  ),
});
afterAll(() => hub.close());

test("a gated model's masked listing gets the advice on terms and tokens, and a token opens it", async () => {
  await expect(hubFiles('test/gated', hub.url)).rejects.toThrow(/accept its terms.*access token/);
  expect((await hubFiles('test/gated', hub.url, withToken(fetch, TOKEN))).sizes.has('config.json')).toBe(true);
});

test('an ONNX export lists its graphs, and names the model that it was exported from', async () => {
  const { original, sizes } = await hubFiles('test/model-ONNX', hub.url);
  expect([original, [...sizes.keys()]]).toEqual(['test/model', ['config.json', 'onnx/model.onnx']]);
});

test('a tag picks a GGUF file with all its parts, by type or by name', async () => {
  const filesOf = async (tag) => [...(await hubFiles(`test/model-GGUF:${tag}`, hub.url)).sizes.keys()];
  expect(await filesOf('Q4_K_M')).toEqual(['m-q4_k_m-00001-of-00002.gguf', 'm-q4_k_m-00002-of-00002.gguf']);
  expect(await filesOf('m-q8_0.gguf')).toEqual(['m-q8_0.gguf']);
  await expect(filesOf('Q5_K_M')).rejects.toThrow('It has Q4_K_M, Q8_0.');
});

test('where the file hosts are blocked, they are named', async () => {
  const files = await hubFiles('test/model', hub.url);
  hub.weights = 'down';
  await expect(files.open('config.json')).rejects.toThrow(
    /config\.json cannot be fetched.*every depth.*us\.aws\.cdn\.hf\.co/,
  );
  hub.weights = 'serve';
});

test.each([
  ['before its answer', () => undefined],
  ['within it', (response) => response.writeHead(200).write('{')],
])('a Hub that falls silent %s is asked again, and then given up with the reason', async (_, answer) => {
  let asked = 0;
  const silent = await listen((_, response) => (asked++, answer(response)));
  await expect(hubFiles('test/model', silent.url, withPatience(fetch, 300))).rejects.toThrow('sent nothing for 0.3 s');
  expect(asked).toBe(2);
  silent.close();
});

test('a folder of the Hub cache has its model’s name', () => {
  const revision = 'a'.repeat(40);
  expect(snapshotAt(['hub', 'models--Qwen--Qwen2.5-0.5B', 'snapshots', revision])).toEqual({
    name: 'Qwen/Qwen2.5-0.5B',
    revision,
  });
  expect(snapshotAt(['runs', revision])).toBeUndefined();
});
