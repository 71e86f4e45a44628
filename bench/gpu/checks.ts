import type { Runtime } from '../../src/compute/gpu/gpu';
import type { Bits } from '../../src/compute/matrix';
import { differenceFromWasm, miniatureOf, TOLERANCE } from '../../src/inference/backends/device-check';
import { gpuNetwork } from '../../src/inference/backends/open-gpu';
import { layoutOf, trainableLayout } from '../../src/model/weights';
import { listedModel } from '../../src/runs/models/listed';

const RANK = 8;

/** Between them: every bit width, heads of 64 and of 128, packed and separate projections, and heads with norms. */
const CASES: { model: string; bits: Bits; adapter?: true }[] = [
  { model: 'Qwen/Qwen2.5-0.5B', bits: 8 },
  { model: 'Qwen/Qwen2.5-0.5B', bits: 4 },
  { model: 'Qwen/Qwen2.5-0.5B', bits: 32 },
  { model: 'Qwen/Qwen2.5-0.5B', bits: 8, adapter: true },
  { model: 'Qwen/Qwen2.5-1.5B', bits: 8 },
  { model: 'Qwen/Qwen2.5-1.5B', bits: 4, adapter: true },
  { model: 'Qwen/Qwen3-0.6B', bits: 32 },
];

/** Each case is a narrow model with those heads. It has long and short steps, a knockout, and a cache that must grow. One with an adapter also has its gradients. */
export async function* checkCases(ort: Runtime) {
  for (const { model, bits, adapter = false } of CASES) {
    const architecture = listedModel(model)?.architecture;
    if (!architecture) throw new Error(`${model} is not listed.`);
    const whole = layoutOf(architecture, bits);
    const layout = miniatureOf(adapter ? trainableLayout(whole, { rank: RANK, layers: 'all' }) : whole);
    const error = await differenceFromWasm((shaped, sizes) => gpuNetwork(ort, shaped, sizes), layout);
    yield { like: model, headWidth: architecture.headWidth, bits, adapter, error, passed: error <= TOLERANCE };
  }
}
