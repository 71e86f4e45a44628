import { defaultDevice, init, jit, numpy as np, valueAndGrad } from '@jax-js/jax';
import type { Architecture } from '../model/architecture';
import { batchInputs } from './batch-inputs';
import type { Slot } from './blueprint';
import type { Batch } from './curriculum';
import { EMBEDDING_OFFSET, lossOf, type Arrays } from './transformer';

export interface ShardPlan {
  architecture: Architecture;
  slots: Slot[];
  columns: number;
  device: 'wasm' | 'webgpu';
}

export interface Gradient {
  loss: number;
  /** Laid out as the weights are. */
  values: Float32Array<ArrayBuffer>;
}

/** Gives the loss and gradient of some rows of a batch. Those of all the rows add up to the batch's. */
export type Shard = (weights: Float32Array<ArrayBuffer>, rows: Batch, targetShare: number) => Promise<Gradient>;

export async function openShard({ architecture, slots, columns, device }: ShardPlan): Promise<Shard> {
  if (!(await init(device)).includes(device)) throw new Error(`Training could not start on ${device}.`);
  defaultDevice(device);
  const lossAndGradients = jit(
    valueAndGrad((weights: Arrays, inputs: Arrays) => lossOf(architecture, weights, inputs)),
  );
  // Read asynchronously, WASM would hand each small kernel to other threads, which costs more than it saves.
  const read = async (array: np.Array) => (device === 'wasm' ? array.dataSync() : await array.data()) as Float32Array;

  return async (flat, rows, targetShare) => {
    const weights: Arrays = { [EMBEDDING_OFFSET]: np.array(new Float32Array(architecture.width)) };
    for (const { name, shape, start, end } of slots) weights[name] = np.array(flat.subarray(start, end), { shape });
    const inputs = Object.entries(batchInputs(architecture, rows, columns, targetShare)).map(
      ([name, { shape, values }]) => [name, np.array(values, { shape })] as const,
    );
    const [loss, gradients] = lossAndGradients(weights, Object.fromEntries(inputs));
    gradients[EMBEDDING_OFFSET].dispose();
    const [[lossValue], ...parts] = await Promise.all([loss, ...slots.map(({ name }) => gradients[name])].map(read));
    const values = new Float32Array(flat.length);
    slots.forEach(({ start }, index) => values.set(parts[index], start));
    return { loss: lossValue, values };
  };
}
