import { expect, test } from 'vitest';
import { WASM } from '../../e2e/support/node-engine';
import { chooseBackend } from './backend';
import { checkDevice } from './device-check';

/** The real runtime, but with its results spoiled as a bad driver would. */
function spoiled(spoil) {
  const create = async (...args) => {
    const session = await WASM.ort.InferenceSession.create(...args);
    const run = async (feeds) => {
      const outputs = await session.run(feeds);
      outputs.activations?.data.set(outputs.activations.data.map(spoil));
      return outputs;
    };
    return { run, release: () => session.release() };
  };
  return { ...WASM, ort: { Tensor: WASM.ort.Tensor, InferenceSession: { create } } };
}

const gpu = (runtime, isSoftware = false) => ({ description: 'a GPU', isSoftware, runtime });
const choose = async (choice, found, isolated = true) => {
  const platform = {
    wasm: WASM,
    threads: 2,
    isolated,
    findGpu: async () => found,
    checkDevice: (a, b) => checkDevice(a, b, 8),
  };
  return (await chooseBackend(choice, platform)).info;
};

test('takes a GPU that computes rightly', async () => {
  expect(await choose('auto', gpu(spoiled((value) => value * (1 + 1e-6))))).toMatchObject({
    name: 'webgpu',
    device: 'a GPU',
  });
});

test.each([
  ['no WebGPU', 'This browser has no WebGPU.'],
  ['software adapter', gpu(WASM, true)],
  ['off by 1.0%', gpu(spoiled((value) => value * 1.01))],
  ['not finite', gpu(spoiled(() => Infinity))],
])('falls back to WASM, and says why: %s', async (reason, found) => {
  expect(await choose('auto', found)).toEqual({
    name: 'wasm',
    device: '2 threads',
    reason: expect.stringContaining(reason),
  });
});

test('an explicit choice of WebGPU takes a software adapter, and never falls back', async () => {
  expect((await choose('webgpu', gpu(WASM, true))).name).toBe('webgpu');
  await expect(choose('webgpu', 'This browser has no WebGPU.')).rejects.toThrow('no WebGPU');
});

test('says why WASM has no threads', async () => {
  expect((await choose('wasm', gpu(WASM), false)).reason).toContain('cross-origin isolation');
});
