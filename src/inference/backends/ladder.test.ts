import { expect, test, vi } from 'vitest';
import { deviceMemoryBytes, GpuFull } from '../../compute/gpu/adapter';
import { wasmNetwork } from '../../model/network';
import { layoutOf, lowRankNames, POSITION_EMBEDDING } from '../../model/weights';
import { listedModel } from '../../experiments/models/listed';
import { checkDevice, miniatureOf } from './device-check';
import { ladderFor } from './ladder';

const layoutFor = (id, bits = 8) => layoutOf(listedModel(id).architecture, bits);
const QWEN = layoutFor('Qwen/Qwen2.5-0.5B');

/** A network whose results are spoiled as a bad driver's would be. */
const spoiled = (spoil) => (layout) => {
  const network = wasmNetwork(layout);
  const read = network.device.read.bind(network.device);
  network.device.read = (...asked) => read(...asked).map((values) => values.map(spoil));
  return network;
};
const sound = spoiled((value) => value * (1 + 1e-6));
const wrong = spoiled((value) => value * 1.01);
const full = () => Promise.reject(new GpuFull());

const gpu = (withSubgroups, without = withSubgroups, rest = {}) => ({
  description: 'a GPU',
  isSoftware: false,
  subgroupSize: 32,
  drivers: { true: withSubgroups, false: without },
  ...rest,
});

async function choose(backend, found, { layout = QWEN, withoutGpu, ...device } = {}) {
  const platform = {
    threads: 2,
    isolated: true,
    findAdapter: async () => found,
    openGpu: (shaped, subgroups) => checkDevice(found.drivers[subgroups], shaped),
    openWasm: () => undefined,
    ...device,
  };
  return (await ladderFor({ backend, withoutGpu }, platform).open(layout)).info;
}

test.each([
  ['with subgroups.', gpu(sound, wrong)],
  ['without subgroups: with them it failed (its results are off by 1.0%)', gpu(wrong, sound)],
  ['without subgroups: it has none', gpu(wrong, sound, { subgroupSize: undefined })],
  ['without subgroups: its subgroups have under 8 threads', gpu(wrong, sound, { subgroupSize: 4 })],
])('takes the GPU, and says how: %s', async (reason, found) => {
  expect(await choose('auto', found)).toEqual({
    engine: 'lengthwise',
    name: 'webgpu',
    device: 'a GPU',
    reason: expect.stringContaining(reason),
  });
});

test.each([
  ['no WebGPU', 'This browser has no WebGPU.'],
  ['software adapter', gpu(sound, sound, { isSoftware: true })],
  ['off by 1.0%), with subgroups and without', gpu(wrong)],
  ['not finite', gpu(spoiled(() => Infinity))],
  ["no room for the model's 556 MB", gpu(full, sound)],
  ["no room for the model's 556 MB", gpu(sound), { memoryBytes: 1e9 }],
  ['It ran out', gpu(sound), { withoutGpu: 'It ran out.' }],
])('falls back to WASM, and says why: %s', async (reason, found, given) => {
  expect(await choose('auto', found, given)).toEqual({
    engine: 'lengthwise',
    name: 'wasm',
    device: '2 threads',
    reason: expect.stringContaining(reason),
  });
});

test('a model too large for WASM gets both reasons when the GPU has no room', async () => {
  const given = { layout: layoutFor('Qwen/Qwen2.5-7B'), memoryBytes: 32e9 };
  await expect(choose('auto', gpu(full), given)).rejects.toThrow(/GPU has no room.*the WASM backend/);
});

test('an explicit choice of WebGPU takes a software adapter, and never falls back', async () => {
  expect((await choose('webgpu', gpu(sound, sound, { isSoftware: true }))).name).toBe('webgpu');
  await expect(choose('webgpu', 'This browser has no WebGPU.')).rejects.toThrow('no WebGPU');
  await expect(choose('webgpu', gpu(wrong))).rejects.toThrow('failed the device check');
});

test('a model’s size decides whether it gets the GPU and threads', async () => {
  const sized = (width) => layoutOf({ ...QWEN.architecture, width, mlpWidth: width, layers: 2, vocabulary: 99 }, 32);
  expect(await choose('auto', gpu(sound), { layout: sized(64) })).toMatchObject({ name: 'wasm', device: '1 thread' });
  expect((await choose('auto', gpu(sound), { layout: sized(512) })).name).toBe('webgpu');
});

test('says why WASM has no threads', async () => {
  expect((await choose('wasm', gpu(sound), { isolated: false })).reason).toContain('cross-origin isolation');
});

test("the check has the model's own heads, so a fault in wide heads stops only the models that have them", async () => {
  const found = gpu((layout) => (layout.architecture.headWidth === 128 ? wrong : sound)(layout));
  expect((await choose('auto', found)).name).toBe('webgpu');
  expect((await choose('auto', found, { layout: layoutFor('Qwen/Qwen2.5-1.5B') })).name).toBe('wasm');
});

test('a model with a short table of positions passes the check', async () => {
  const layout = layoutOf({ ...QWEN.architecture, encoding: 'learned', context: 20 }, 32);
  expect(miniatureOf(layout).shapes.get(POSITION_EMBEDDING).rows).toBeGreaterThan(50);
  expect((await choose('webgpu', gpu(sound), { layout })).name).toBe('webgpu');
});

test("the check has the model's head norms, and a block with its adapter and one without", () => {
  const layout = layoutFor('Qwen/Qwen3-0.6B', 4);
  const [down, up] = lowRankNames('model.layers.9.self_attn.v_proj');
  layout.shapes.set(down, { rows: 5, columns: 1024, bits: 32 }).set(up, { rows: 1024, columns: 5, bits: 32 });
  const { architecture, shapes } = miniatureOf(layout);
  expect(architecture).toMatchObject({ layers: 2, heads: 16, keyValueHeads: 8, headWidth: 128, headNorms: true });
  expect([...shapes].filter(([name]) => name.includes('lora'))).toEqual([
    ['model.layers.1.self_attn.v_proj.lora_A.weight', { rows: 5, columns: architecture.width, bits: 32 }],
    ['model.layers.1.self_attn.v_proj.lora_B.weight', { rows: 1024, columns: 5, bits: 32 }],
  ]);
});

test('an iPhone, which does not tell its memory, is refused a model that would kill its tab', async () => {
  vi.stubGlobal('navigator', { userAgent: 'Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X)' });
  const memoryBytes = deviceMemoryBytes();
  vi.unstubAllGlobals();
  const ladder = ladderFor({ backend: 'wasm' }, { memoryBytes });
  await expect(ladder.open(layoutFor('Qwen/Qwen2.5-1.5B'))).rejects.toThrow('It is too large');
});
