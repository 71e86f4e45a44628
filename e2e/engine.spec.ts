import { readFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { modelFolder } from '../src/cli/model-folder';
import { serveApp } from '../src/cli/server';
import { withExplicitZeros } from '../src/compute/gpu/driver';
import { presetExperiment } from '../src/experiments/presets';
import { relativeError } from '../src/stats/series';
import { APP_DIRECTORY, asHardware, button, linkTo, patchEngineWorker, progress, test } from './support/app';
import { lengthwise, WITH_CHROMIUM } from './support/command-line';
import { fixture, readFixture } from './support/fixtures';
import { traceErrors } from './support/knockout';
import { completeInPage } from './support/page-engine';
import { agreement, answersOf, requestsOf } from './support/reference';
import { scratch } from './support/scratch';

const reference = readFixture('references/qwen2.json');
const knockout = readFixture('references/knockout-qwen2.json');
const requests = requestsOf(reference);

/** Gives the runtime a device with WebGPU's default limits, whatever it asks for. */
function withDefaultLimits() {
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    const device = await requestDevice.call(this, { ...descriptor, requiredLimits: {} });
    console.log(`binding limit ${device.limits.maxStorageBufferBindingSize}`);
    return device;
  };
}

for (const backend of ['wasm', 'webgpu']) {
  test(`${backend} gives transformers' tokens and hidden states, with knockout too${backend === 'webgpu' ? ' @slow' : ''}`, async ({
    page,
    appWithFolder,
  }) => {
    const logs = [];
    page.on('console', (message) => logs.push(message.text()));
    await patchEngineWorker(page, withDefaultLimits);
    await page.goto(appWithFolder.url);
    const { info, answers, traces } = await completeInPage(
      page,
      { source: appWithFolder.settings.folder, bits: 32, backend },
      requests,
      knockout.cases.map(({ inspection }) => inspection),
    );
    const { same, layerError, logProbabilityError } = agreement(answers, answersOf(reference), info.layers);
    expect([info.backend.name, same]).toEqual([backend, 20]);
    expect(Math.max(layerError, logProbabilityError)).toBeLessThan(1e-3);
    const errors = traceErrors(traces, knockout);
    expect(Math.max(errors.layerError, errors.logProbabilityError, errors.rankError)).toBeLessThan(1e-3);
    expect(traces.map(({ attention }) => attention[0].length)).toEqual(traces.map(() => info.layers));
    expect(errors.attentionError).toBeLessThan(1e-4);
    expect(logs.includes(`binding limit ${2 ** 27}`)).toBe(backend === 'webgpu');
  });
}

// Each start of the software adapter costs many seconds, so each case covers several things at once.
for (const [bits, family, adapter] of [
  [8, 'qwen2', 'resized'],
  [4, 'qwen3', undefined],
  [8, 'llama', 'embedding'],
]) {
  test(`WebGPU and WASM agree on ${family} at ${bits} bits${adapter ? ', with an adapter' : ''}${family === 'qwen2' ? '' : ' @slow'}`, async ({
    page,
  }) => {
    const folders = {
      folder: modelFolder(fixture(`models/${family}`)),
      adapter: adapter && modelFolder(fixture(`adapters/${adapter}`)),
    };
    const app = await serveApp({ appDirectory: APP_DIRECTORY, port: 0, hub: '', idle: true, ...folders });
    await patchEngineWorker(page, withDefaultLimits);
    await page.goto(app.url);
    const options = ['all a are b', 'no b are c'];
    const grammar = { lists: [{ options, opening: ' ', separator: ', ', take: 'distinct' }], endings: ['.'] };
    const kinds = [{}, { grammar }, { candidates: options }];
    const mixed = requests.slice(4, 7).map((request, index) => ({ ...request, maxTokens: 4, ...kinds[index % 3] }));
    const model = { source: app.settings.folder, adapter: app.settings.adapter, bits };
    const inspections = [knockout.cases[1].inspection];
    const [wasm, gpu] = [
      await completeInPage(page, { ...model, backend: 'wasm' }, mixed, inspections),
      await completeInPage(page, { ...model, backend: 'webgpu' }, mixed, inspections),
    ];
    app.close();
    const { same, layerError, logProbabilityError } = agreement(gpu.answers, wasm.answers, wasm.info.layers);
    expect([gpu.info.backend.name, same]).toEqual(['webgpu', 3]);
    for (const read of [
      ({ attention }) => attention.flat(2),
      ({ activations }) => activations.flatMap(Object.values),
    ]) {
      const [actual, expected] = [gpu, wasm].map(({ traces }) => read(traces[0]).flatMap((values) => [...values]));
      expect(relativeError(actual, expected)).toBeLessThan(1e-3);
    }
    expect(Math.max(layerError, logProbabilityError)).toBeLessThan(1e-3);
  });
}

/** With the default bits and backend, on an adapter that passes for hardware. */
async function runOnGpu(page, url, patch) {
  await patchEngineWorker(page, asHardware, patch);
  const grid = { types: [2], lengths: [2], perCell: 8, instructions: '' };
  await page.goto(linkTo(url, { ...presetExperiment(), ...grid, model: 'sizeable' }));
  await button(page, 'Run').click();
}

// It is also the control for the wrong GPU below: unharmed, the same path passes the check.
test('a GPU that runs out of memory in mid-run hands the run to WASM @slow', async ({ page, appWithSizeable }) => {
  await runOnGpu(page, appWithSizeable.url, () => {
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = async function (descriptor) {
      return (self.device = await requestDevice.call(this, descriptor));
    };
  });
  await expect(progress(page)).toContainText(/Running.*WebGPU, .*pretended It passed the device check/);
  const engine = page.workers().findLast((worker) => worker.url().includes('/engine.worker'));
  await engine.evaluate(() => {
    const error = new GPUOutOfMemoryError('full');
    self.device.dispatchEvent(new GPUUncapturedErrorEvent('uncapturederror', { error }));
  });
  await expect(progress(page)).toContainText('Done 8 of 8 items');
  await expect(progress(page)).toContainText(/WASM, \d+ threads? The GPU ran out of memory/);
});

test("a loop's variable starts from zero on every pass, which the driver alone does not give", async ({
  page,
  app,
}) => {
  const code = `
    @group(0) @binding(0) var<storage, read_write> sums: array<vec4f>;
    @compute @workgroup_size(1) fn main() {
      for (var step = 0u; step < arrayLength(&sums); step++) {
        var total : vec4<f32>;
        for (var i = 0u; i < arrayLength(&sums); i++) { total[i] += 1; }
        sums[step] = total;
      }
    }`;
  await page.goto(app.url);
  const sums = await page.evaluate(async (code) => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
    const [buffer, copy] = [STORAGE | COPY_SRC, COPY_DST | MAP_READ].map((usage) =>
      device.createBuffer({ size: 48, usage }),
    );
    const kernel = device.createComputePipeline({
      layout: 'auto',
      compute: { module: device.createShaderModule({ code }) },
    });
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(kernel);
    const entries = [{ binding: 0, resource: { buffer } }];
    pass.setBindGroup(0, device.createBindGroup({ layout: kernel.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(1);
    pass.end();
    encoder.copyBufferToBuffer(buffer, 0, copy, 0, 48);
    device.queue.submit([encoder.finish()]);
    await copy.mapAsync(GPUMapMode.READ);
    return [...new Float32Array(copy.getMappedRange())];
  }, withExplicitZeros(code));
  expect(sums).toEqual([1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 0]);
});

test('a GPU that computes wrongly is caught, named, and replaced by WASM @slow', async ({ page, appWithSizeable }) => {
  await runOnGpu(page, appWithSizeable.url, () => {
    const { createShaderModule } = GPUDevice.prototype;
    GPUDevice.prototype.createShaderModule = function (descriptor) {
      return createShaderModule.call(this, { ...descriptor, code: descriptor.code.replaceAll(/\bexp\(/g, 'exp2(') });
    };
  });
  await expect(progress(page)).toContainText(
    /WASM, \d+ threads? WebGPU failed the device check \(its results are off by/,
  );
  await expect(progress(page)).toContainText('Done');
});

test('a browser with no WebGPU runs on WASM, and says so', async ({ page, appWithSizeable }) => {
  await runOnGpu(page, appWithSizeable.url, () => delete WorkerNavigator.prototype.gpu);
  await expect(progress(page)).toContainText('This browser has no WebGPU.');
  await expect(progress(page)).toContainText('Done');
});

test('a command borrows WebGPU from Chromium, and gets the answers of WASM @slow', async () => {
  const runOn = async (backend) => {
    const words = `run --task parity --types 1 --lengths 2 --per-cell 2 --backend ${backend} --out`;
    await lengthwise(words, { paths: [scratch(backend), '--model', fixture('models/qwen2')], env: WITH_CHROMIUM });
    const { model, results } = JSON.parse(readFileSync(scratch(backend), 'utf8'));
    expect(model.backend.name).toBe(backend);
    return results.map(({ response }) => response);
  };
  expect(await runOn('webgpu')).toEqual(await runOn('wasm'));
});
