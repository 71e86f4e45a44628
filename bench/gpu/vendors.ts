// onnxruntime picks its kernels by the adapter's name, so one driver can run those of every vendor.
import type { Runtime } from '../../src/compute/gpu/gpu';
import { STEP_ROWS } from '../../src/compute/gpu/gpu-body';
import { MAX_BINDING_BYTES } from '../../src/compute/gpu/graphs';
import { weight, type Bits } from '../../src/compute/matrix';
import { differenceFromWasm, miniatureOf, TOLERANCE } from '../../src/inference/backends/device-check';
import { gpuNetwork } from '../../src/inference/backends/open-gpu';
import { TokenTree } from '../../src/inference/token-tree';
import { wasmNetwork, type Network } from '../../src/model/network';
import { putSeededWeights } from '../../src/model/seeded-weights';
import { layoutOf, trainableLayout, type Layout } from '../../src/model/weights';
import { QWEN } from '../../src/experiments/models/listed';
import { integers, relativeError } from '../../src/stats/series';
import { messageOf } from '../../src/text/errors';
import { useGpu } from './dawn';
import { kernelsOf, namesOutside, presentedAs, type Vendor } from './kernels';

/** Dawn's null GPU has 512 MB. The head's binding shrinks with the vocabulary, so it is still split. */
const VOCABULARY = 9600;
const SIZES = { headBindingBytes: MAX_BINDING_BYTES / 16 };
/** The smallest training step, and the usual one. */
const TRAINING_ROWS = [64, 512];

export interface Workload {
  bits: Bits;
  trains: boolean;
}

export const WORKLOADS: Workload[] = ([8, 4, 32] as const).flatMap((bits) =>
  [false, true].map((trains) => ({ bits, trains })),
);

/** One block of Qwen2.5-0.5B, at its own widths. */
function layoutFor({ bits, trains }: Workload): Layout {
  const layout = layoutOf({ ...QWEN.architecture, layers: 1, vocabulary: VOCABULARY }, bits);
  return trains ? trainableLayout(layout, { rank: 8, layers: 'all' }) : layout;
}

function stepOf(tokens: number) {
  const tree = new TokenTree();
  tree.open(integers(1, tokens));
  return tree.pack(Infinity).step;
}

/** Of a step of each size: forward, or else forward and backward. */
async function outputsAtEverySize(network: Network, layout: Layout): Promise<ArrayLike<number>[]> {
  const outputs: ArrayLike<number>[] = [];
  try {
    await putSeededWeights(network, layout);
    for (const rows of layout.trained ? [] : STEP_ROWS) {
      await network.step(stepOf(rows), ['residual']);
      const [predictions, activations] = await Promise.all([
        network.predict([{ read: 0, token: 3 }]),
        network.read('residual', [0]),
      ]);
      outputs.push(...activations, [predictions[0].logProbability]);
    }
    for (const rows of layout.trained ? TRAINING_ROWS : []) {
      const reads = integers(rows - 8, rows - 1);
      const { loss, gradients } = await network.device.gradient({ ...stepOf(rows), reads, targets: reads, share: 1 });
      outputs.push([loss], ...(layout.trained ?? []).map((name) => weight(gradients, name).slice()));
    }
    return outputs;
  } finally {
    await network.device.release();
  }
}

const onGpu = async (ort: Runtime, layout: Layout) => outputsAtEverySize(await gpuNetwork(ort, layout, SIZES), layout);

/** On the null GPU, which can claim any size of subgroup: the kernels of Qwen's shape, and those of its device check. */
export function kernelsChosen(ort: Runtime, vendor: Vendor, workload: Workload) {
  const layout = layoutFor(workload);
  useGpu('null');
  return presentedAs(vendor, async () => ({
    used: await kernelsOf(() => onGpu(ort, layout)),
    checked: await kernelsOf(() => differenceFromWasm((...shaped) => gpuNetwork(ort, ...shaped), miniatureOf(layout))),
  }));
}

/** Runs Qwen's shape on the machine's driver under each vendor's name, and holds its numbers to WASM's. */
export async function* checkVendors(ort: Runtime, vendors: Vendor[]) {
  for (const workload of WORKLOADS) {
    const layout = layoutFor(workload);
    const expected = await outputsAtEverySize(wasmNetwork(layout), layout);
    for (const presented of vendors) {
      const { vendor, architecture } = presented;
      const { used, checked } = await kernelsChosen(ort, presented, workload);
      const outcome: { error: number; failure?: string } = { error: Infinity };
      const compare = async () => {
        const actual = await onGpu(ort, layout);
        outcome.error = Math.max(...expected.map((values, index) => relativeError(actual[index], values)));
      };
      useGpu('driver');
      const run = await presentedAs({ vendor, architecture }, () =>
        kernelsOf(() => compare().catch((error: unknown) => (outcome.failure = messageOf(error)))),
      );
      const notInDeviceCheck = namesOutside(used, checked);
      yield {
        as: `${vendor} ${architecture}`,
        ...workload,
        ...outcome,
        shaders: run.size,
        kernels: namesOutside(run),
        notRunHere: namesOutside(used, run),
        notInDeviceCheck,
        passed: outcome.error <= TOLERANCE && notInDeviceCheck.length === 0,
      };
    }
  }
}
