import { openModel, openModelOn } from '../../e2e/support/node-engine';
import { agreement } from '../../e2e/support/reference';
import type { OpenGpu } from '../../src/inference/backends/backend';
import { TOLERANCE } from '../../src/inference/backends/device-check';
import { DEFAULT_BITS, presetExperiment } from '../../src/experiments/presets';
import { decodeRequest } from '../../src/experiments/requests';
import { firstItems } from '../../src/experiments/schedule';
import { benchModel } from '../model';

/** A pretrained model's answers to the default preset's first items, on WebGPU and on WASM. */
export async function compareAnswers(openGpu: OpenGpu, model: string, count: number) {
  const [folder, experiment] = [await benchModel(model), presetExperiment()];
  const requests = (await firstItems(experiment, count)).map((item) => decodeRequest(item, experiment));
  const wasm = await openModel(folder, DEFAULT_BITS);
  const gpu = await openModelOn((layout) => openGpu(layout, true), folder, DEFAULT_BITS);
  const [expected, actual] = [await wasm.complete(requests), await gpu.complete(requests)];
  await gpu.network.device.release();
  const found = agreement(actual.completions, expected.completions, wasm.architecture.layers);
  return { model, ...found, passed: found.same === count && found.layerError <= TOLERANCE };
}
