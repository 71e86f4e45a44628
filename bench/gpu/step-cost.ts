import { fixture } from '../../e2e/support/fixtures';
import { openModel } from '../../e2e/support/node-engine';
import { modelFolder } from '../../src/cli/model-folder';
import type { Runtime } from '../../src/compute/gpu/gpu';
import { gpuNetwork } from '../../src/inference/backends/open-gpu';
import { Decoder } from '../../src/inference/decoder';
import type { DecodeRequest } from '../../src/inference/request';
import { putSeededWeights } from '../../src/model/seeded-weights';
import { layoutOf } from '../../src/model/weights';
import { QWEN } from '../../src/experiments/models/listed';
import { integers, median } from '../../src/stats/series';

const ANSWERS = 32;
const FIREFOX_POLL_MS = 100;
/** Dawn's null GPU has little memory. Widths change no command, only what the GPU would do for it. */
const NARROW = { mlpWidth: 256, vocabulary: 8192 };

/** Free answers and answers under a grammar, of many lengths, so that items end and begin in most steps. */
function requestsOf(count: number): DecodeRequest[] {
  const options = integers(1, 12).map((place) => `all a are b${place}`);
  const grammar = { lists: [{ options, opening: ' ', separator: ', ', take: 'distinct' as const }], endings: ['.'] };
  return integers(1, count).map((index) => ({
    id: String(index),
    prompt: { text: `${'no b are c, '.repeat(10)}${index}` },
    maxTokens: 20 + (index % 40),
    ...(index % 4 === 0 ? { grammar } : { ignoresEnd: true }),
  }));
}

/** Holds each readback's end as Firefox does: until its timer next fires, or something is next submitted. */
function watchReadbacks(): { count: number; isLikeFirefox: boolean; restore(): void } {
  /* eslint-disable @typescript-eslint/unbound-method -- each is called with its receiver */
  const { mapAsync } = GPUBuffer.prototype;
  const { submit, onSubmittedWorkDone } = GPUQueue.prototype;
  /* eslint-enable @typescript-eslint/unbound-method */
  const finished: (() => void)[] = [];
  const poll = () => finished.splice(0).forEach((tell) => tell());
  const timer = setInterval(poll, FIREFOX_POLL_MS);
  const watch = {
    count: 0,
    isLikeFirefox: false,
    restore() {
      clearInterval(timer);
      Object.assign(GPUBuffer.prototype, { mapAsync });
      Object.assign(GPUQueue.prototype, { submit, onSubmittedWorkDone });
    },
  };
  const held = async (work: Promise<undefined>) => {
    watch.count++;
    await work;
    if (watch.isLikeFirefox) await new Promise<void>((tell) => finished.push(tell));
    return undefined;
  };
  GPUBuffer.prototype.mapAsync = function (...given) {
    return held(mapAsync.apply(this, given));
  };
  GPUQueue.prototype.onSubmittedWorkDone = function () {
    return held(onSubmittedWorkDone.call(this));
  };
  GPUQueue.prototype.submit = function (commands) {
    poll();
    submit.call(this, commands);
  };
  return watch;
}

/** What a step of Qwen2.5-0.5B's 24 layers costs the processor, with 32 answers under way, on a GPU that takes no time. */
export async function stepCost(ort: Runtime, steps: number, layers = QWEN.architecture.layers) {
  const { tokenizer } = await openModel(modelFolder(fixture('models/qwen2')), 32);
  const layout = layoutOf({ ...QWEN.architecture, ...NARROW, layers }, 8);
  const network = await gpuNetwork(ort, layout);
  await putSeededWeights(network, layout);
  const decoder = new Decoder(network, tokenizer, { items: ANSWERS, draftTokens: 0 });
  for (const request of requestsOf(ANSWERS + 3 * steps)) decoder.submit(request);
  const watch = watchReadbacks();
  const timeSteps = async () => {
    const times = [];
    while (times.length < steps) {
      const start = performance.now();
      await decoder.step();
      times.push(performance.now() - start);
    }
    return times;
  };
  const firstStepMs = (await timeSteps())[0];
  watch.count = 0;
  const stepMs = median(await timeSteps());
  const readbacksAStep = watch.count / steps;
  watch.isLikeFirefox = true;
  const stepMsWithSlowPolling = median(await timeSteps());
  watch.restore();
  await network.device.release();
  return { firstStepMs, stepMs, readbacksAStep, stepMsWithSlowPolling };
}
