import { expect, test } from 'vitest';
import { chooseBackend } from './backend';
import { checkDevice } from './gpu/device-check';
import { WasmNetwork } from './wasm/wasm-network';

/** A network whose results are spoiled as a bad driver's would be. */
const spoiled = (spoil) => (layout) =>
  new (class extends WasmNetwork {
    readActivations(reads) {
      return super.readActivations(reads).map((values) => values.map(spoil));
    }
  })(layout);
const sound = spoiled((value) => value);

const gpu = (open, isSoftware = false) => ({ description: 'a GPU', isSoftware, open });
const choose = async (choice, found, isolated = true) => {
  const platform = {
    threads: 2,
    isolated,
    findAdapter: async () => found,
    startGpu: () => checkDevice(found.open, 8),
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
  ['software adapter', gpu(sound, true)],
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
  expect((await choose('webgpu', gpu(sound, true))).name).toBe('webgpu');
  await expect(choose('webgpu', 'This browser has no WebGPU.')).rejects.toThrow('no WebGPU');
});

test('says why WASM has no threads', async () => {
  expect((await choose('wasm', gpu(sound), false)).reason).toContain('cross-origin isolation');
});
