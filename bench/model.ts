import { findServed, machineGpuMemory } from '../src/cli/find-model';
import type { ModelFolder } from '../src/cli/model-folder';
import { ProgressLine } from '../src/cli/progress';
import type { Bits } from '../src/compute/matrix';

/** Small enough for the slowest peer to finish in minutes on two cores. */
export const BENCH_MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct';

export async function benchModel(
  model = BENCH_MODEL,
  bits: Bits = 8,
  limit = machineGpuMemory(),
): Promise<ModelFolder & { adapter?: ModelFolder }> {
  const { folder, adapter } = await findServed({ model, bits }, limit, new ProgressLine().update);
  if (!folder) throw new Error(`${model} is built in. Give it as its folder, models/${model}.`);
  return { ...folder, adapter };
}
