import type { Runtime } from '../../src/compute/gpu/gpu';
import type { Bits } from '../../src/compute/matrix';
import { differenceFromWasm, miniatureOf, TOLERANCE } from '../../src/inference/backends/device-check';
import { gpuNetwork } from '../../src/inference/backends/open-gpu';
import type { Architecture } from '../../src/model/architecture';
import { layoutOf, trainableLayout } from '../../src/model/weights';
import { listedModel } from '../../src/experiments/models/listed';

const RANK = 8;
/** As a tiny model has them, with every weight trained. */
const COUPLED: Partial<Architecture> = {
  encoding: 'coupled',
  positionRules: [{ token: 7, at: 2 }],
  heads: 4,
  keyValueHeads: 4,
};

/** Between them: every bit width, heads of 64 and of 128, packed and separate projections, and heads with norms. */
const CASES: { model: string; bits: Bits; adapter?: true; coupled?: true }[] = [
  { model: 'Qwen/Qwen2.5-0.5B', bits: 8 },
  { model: 'Qwen/Qwen2.5-0.5B', bits: 4 },
  { model: 'Qwen/Qwen2.5-0.5B', bits: 32 },
  { model: 'Qwen/Qwen2.5-0.5B', bits: 8, adapter: true },
  { model: 'Qwen/Qwen2.5-1.5B', bits: 8 },
  { model: 'Qwen/Qwen2.5-1.5B', bits: 4, adapter: true },
  { model: 'Qwen/Qwen3-0.6B', bits: 32 },
  { model: 'Qwen/Qwen2.5-0.5B', bits: 32, coupled: true },
];

/** Each case is a narrow model with those heads. It has long and short steps, a knockout, and a cache that must grow. One with an adapter also has its gradients. */
export async function* checkCases(ort: Runtime) {
  for (const { model, bits, adapter = false, coupled = false } of CASES) {
    const architecture = listedModel(model)?.architecture;
    if (!architecture) throw new Error(`${model} is not listed.`);
    const whole = layoutOf({ ...architecture, ...(coupled && COUPLED) }, bits);
    const trained = adapter
      ? trainableLayout(whole, { rank: RANK, layers: 'all' })
      : coupled && trainableLayout(whole, 'all');
    const layout = miniatureOf(trained || whole);
    const error = await differenceFromWasm((shaped, sizes) => gpuNetwork(ort, shaped, sizes), layout);
    yield { like: model, headWidth: architecture.headWidth, bits, adapter, coupled, error, passed: error <= TOLERANCE };
  }
}
