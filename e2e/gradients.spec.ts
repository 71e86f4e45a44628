import { expect } from '@playwright/test';
import { modelFolder, writeFolder } from '../src/cli/model-folder';
import { serveApp } from '../src/cli/server';
import { Blueprint } from '../src/training/blueprint';
import { APP_DIRECTORY, undrawnTest } from './support/app';
import { fixture } from './support/fixtures';
import { scratch } from './support/scratch';
import { caseRecipe, caseTrainer, TUNING_CASES } from './support/trainers';
import { assertTwin } from './support/training-parity';
import { GPU_TWIN_CASES } from './support/twin-cases';

/** In the page's own engine worker, from those weights. */
async function tenStepsOnGpu(page, path, { recipe, bits, weights }) {
  const server = await serveApp({
    appDirectory: APP_DIRECTORY,
    port: 0,
    hub: '',
    idle: true,
    folder: modelFolder(path),
  });
  await page.goto(server.url);
  await page.waitForFunction(() => 'lengthwise' in window);
  const { backend, ...steps } = await page
    .evaluate(
      async ({ source, recipe, bits, weights }) => {
        const engine = window.lengthwise.openEngine();
        const trains = 'rank' in recipe ? recipe : 'all';
        await engine.prepare({ source, bits, backend: 'webgpu', trains, isTrainedHere: true });
        const { backend } = await engine.load(() => undefined);
        const zeros = new Float32Array(weights.length);
        await engine.beginTraining(recipe, { weights, means: zeros, squares: zeros, losses: [] });
        const first = await engine.advance(1, Infinity);
        const { means } = await engine.optimiserState();
        const losses = [...first, ...(await engine.advance(10, Infinity))];
        return { backend, losses, firstMeans: means, weights: (await engine.optimiserState()).weights };
      },
      { source: server.settings.folder, recipe, bits, weights },
    )
    .finally(() => server.close());
  expect(backend.name).toBe('webgpu');
  return steps;
}

for (const [place, own] of TUNING_CASES.entries()) {
  const { family, bits } = own;
  undrawnTest(
    `on WebGPU, ${family} at ${bits} bits has PEFT's gradients and steps${place > 0 ? ' @slow' : ''}`,
    async ({ page }) => {
      const { course, weights } = await caseTrainer(own);
      const steps = await tenStepsOnGpu(page, fixture(`models/${family}`), { recipe: caseRecipe(own), bits, weights });
      assertTwin(steps, `tuning-${family}-${bits}`, course.slots, weights);
    },
  );
}

for (const recipe of GPU_TWIN_CASES) {
  undrawnTest(
    `on WebGPU, a tiny model with ${recipe.encoding} has PyTorch's gradients and steps @slow`,
    async ({ page }) => {
      const blueprint = new Blueprint(recipe);
      const weights = blueprint.initialWeights();
      writeFolder(scratch('tiny'), blueprint.files(weights));
      const steps = await tenStepsOnGpu(page, scratch('tiny'), { recipe, bits: 32, weights });
      assertTwin(steps, `twin-${recipe.encoding}-wide`, blueprint.slots, weights);
    },
  );
}
