import { expect, test } from '@playwright/test';
import { localEngine, placeToRun } from '../src/cli/machine';
import { modelFolder } from '../src/cli/model-folder';
import { editedScores, editErrors, editJob } from './support/edits';
import { fixture, readFixture } from './support/fixtures';

/** The page's own engine worker on WebGPU, and one on WASM in this process. */
async function onBoth(path, use) {
  const folder = modelFolder(path);
  const machine = await placeToRun('webgpu', false, { folder });
  const engines = [machine.openEngine(), localEngine('It is the reference.')];
  const sources = [(await machine.find()).source, { kind: 'files', name: folder.name, files: folder }];
  try {
    const plans = [];
    for (const [place, backend] of ['webgpu', 'wasm'].entries()) {
      plans.push(await engines[place].prepare({ source: sources[place], bits: 32, backend, isTrainedHere: true }));
      await engines[place].load(() => undefined);
    }
    expect(plans[0].backend.name).toBe('webgpu');
    await use(engines, plans[1].architecture);
  } finally {
    engines[1].close();
    await machine.close();
  }
}

async function answerOn(engine, request) {
  await engine.reset();
  for (let requests = [{ id: '', maxTokens: 3, ...request }]; ; requests = []) {
    const [completion] = (await engine.step(requests)).completions;
    if (completion) return completion;
  }
}

test("on WebGPU, edits give the scores of PyTorch's hooks, and an early stop is passed over as on WASM @slow", () =>
  onBoth(fixture('models/qwen2'), async ([gpu, wasm], architecture) => {
    const { scores } = readFixture('references/edits-qwen2.json');
    expect(editErrors(await editedScores(gpu, editJob(architecture)), scores).error).toBeLessThan(1e-4);
    const prompt = { text: 'all a are b, all b are c; premises:' };
    const free = await answerOn(wasm, { prompt, maxTokens: 1, gold: '' });
    const request = { prompt, stops: free.spelled.answer.pieces, asLongAs: 'all a are b' };
    const [ours, theirs] = [await answerOn(gpu, request), await answerOn(wasm, request)];
    expect([ours.tokens, ours.tokens[0] === free.tokens[0]]).toEqual([theirs.tokens, false]);
    expect(ours.logProbabilities[0]).toBeCloseTo(theirs.logProbabilities[0], 4);
  }));
