import { expect } from '@playwright/test';
import { button, open, patchEngineWorker, progress, test } from './support/app';
import { readFixture } from './support/fixtures';
import { completeInPage } from './support/page-engine';
import { agreement, answersOf, requestsOf } from './support/reference';

const reference = readFixture('references/qwen2.json');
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
  test(`${backend} gives transformers' tokens and hidden states`, async ({ page, appWithFolder }) => {
    const logs = [];
    page.on('console', (message) => logs.push(message.text()));
    await patchEngineWorker(page, withDefaultLimits);
    await page.goto(appWithFolder.url);
    const { info, answers } = await completeInPage(
      page,
      { source: appWithFolder.settings.folder, bits: 32, backend },
      requests,
    );
    const { same, layerError, logProbabilityError } = agreement(answers, answersOf(reference), info.layers);
    expect([info.backend.name, same]).toEqual([backend, 20]);
    expect(Math.max(layerError, logProbabilityError)).toBeLessThan(1e-3);
    expect(logs.includes(`binding limit ${2 ** 27}`)).toBe(backend === 'webgpu');
  });
}

for (const bits of [8, 4]) {
  test(`WebGPU and WASM agree at ${bits} bits`, async ({ page, appWithFolder }) => {
    await patchEngineWorker(page, withDefaultLimits);
    await page.goto(appWithFolder.url);
    const grammar = {
      lists: [{ options: ['all a are b', 'no b are c'], opening: ' ', separator: ', ', take: 'distinct' }],
      endings: ['.'],
    };
    const mixed = requests
      .slice(4, 10)
      .map((request, index) => ({ ...request, maxTokens: 6, grammar: index % 2 ? grammar : undefined }));
    const on = (backend) => completeInPage(page, { source: appWithFolder.settings.folder, bits, backend }, mixed);
    const { same, layerError } = agreement((await on('webgpu')).answers, (await on('wasm')).answers, 3);
    expect(same).toBe(6);
    expect(layerError).toBeLessThan(1e-3);
  });
}

test('a GPU that computes wrongly is caught, named, and replaced by WASM', async ({ page, appWithFolder }) => {
  await patchEngineWorker(page, () => {
    Object.defineProperties(GPUAdapterInfo.prototype, {
      isFallbackAdapter: { value: false },
      architecture: { value: 'faulty' },
    });
    const { createShaderModule } = GPUDevice.prototype;
    GPUDevice.prototype.createShaderModule = function (descriptor) {
      return createShaderModule.call(this, { ...descriptor, code: descriptor.code.replaceAll(/\bexp\(/g, 'exp2(') });
    };
  });
  await open(page, appWithFolder.url);
  await button(page, 'Run').click();
  await expect(progress(page)).toContainText(
    /WASM, \d+ threads? WebGPU failed the device check \(its results are off by/,
  );
  await expect(progress(page)).toContainText('Done');
});

test('a browser with no WebGPU runs on WASM, and says so', async ({ page, appWithFolder }) => {
  await patchEngineWorker(page, () => delete WorkerNavigator.prototype.gpu);
  await open(page, appWithFolder.url);
  await button(page, 'Run').click();
  await expect(progress(page)).toContainText('This browser has no WebGPU.');
  await expect(progress(page)).toContainText('Done');
});
