import type { Tensor } from 'onnxruntime-web';
import { integers } from '../../stats/series';
import type { Architecture } from '../../model/architecture';
import { MASKED } from '../../model/positions';
import type { Device } from './gpu';
import type { GpuCache } from './gpu-cache';
import { cacheNames, halfwayName, streamName } from './graphs';
import { record } from './recording';

/** A step is padded to one of these sizes. The products work on tiles of 16 rows anyway. */
const STEP_ROWS = [16, 32, 64, 128, 192, 256];
export const MOST_ROWS = Math.max(...STEP_ROWS);

export function paddedRows(tokens: number): number {
  const rows = STEP_ROWS.find((size) => size >= tokens);
  if (!rows) throw new Error(`A step on WebGPU takes up to ${MOST_ROWS} tokens.`);
  return rows;
}

/** A row for each new token. */
export interface BodyInputs {
  /** The cache place of the first. */
  first: number;
  embeddings: Float32Array[];
  cos: number[][];
  sin: number[][];
  /** Writes what is added to the token's score at each place that it sees. */
  unmask: (row: number, biases: Float32Array) => void;
}

/** Runs the body's graph. Every input and output has a buffer that stays, so each size of step is recorded once. */
export class GpuBody {
  /** By name, each with a row for each token of the last step. */
  readonly outputs: Record<string, GPUBuffer>;
  private readonly replays = new Map<number, () => void>();
  private inputs;

  constructor(
    private readonly device: Device,
    private readonly architecture: Architecture,
    private readonly weights: Record<string, Tensor>,
    private readonly cache: GpuCache,
  ) {
    const { layers, width } = architecture;
    const names = ['final', ...integers(1, layers).flatMap((layer) => [halfwayName(layer), streamName(layer)])];
    this.outputs = Object.fromEntries(names.map((name) => [name, device.buffer(4 * MOST_ROWS * width)]));
    this.inputs = this.allocateInputs();
  }

  async run({ first, embeddings, cos, sin, unmask }: BodyInputs): Promise<void> {
    if (this.inputs.capacity !== this.cache.capacity) this.startOver();
    const { queue } = this.device.gpu;
    const { buffers, capacity } = this.inputs;
    const rows = paddedRows(embeddings.length);
    const writeRows = (buffer: GPUBuffer, values: ArrayLike<number>[], firstRow = 0) =>
      queue.writeBuffer(buffer, 4 * firstRow * values[0].length, stacked(values));
    writeRows(buffers.embeddings, embeddings);
    writeRows(buffers.cos, cos, first);
    writeRows(buffers.sin, sin, first);
    queue.writeBuffer(buffers.lastSlot, 0, Int32Array.of(first + rows - 1));
    // The operator is causal, so a row is read only up to its own place. Padding rows compute on what was left.
    const biases = new Float32Array(first + embeddings.length);
    for (const row of embeddings.keys()) {
      unmask(row, biases.fill(MASKED));
      queue.writeBuffer(buffers.mask, 4 * row * capacity, biases);
    }
    const replay = this.replays.get(rows);
    if (replay) replay();
    else this.replays.set(rows, await record(this.device, () => this.runSession(rows)));
  }

  private allocateInputs() {
    const { device, cache } = this;
    const { width, headWidth } = this.architecture;
    const floats = (count: number) => device.buffer(4 * count);
    const buffers = {
      embeddings: floats(MOST_ROWS * width),
      cos: floats((cache.capacity * headWidth) / 2),
      sin: floats((cache.capacity * headWidth) / 2),
      mask: floats(MOST_ROWS * cache.capacity),
      lastSlot: floats(1),
    };
    return { buffers, capacity: cache.capacity };
  }

  /** The recordings name the cache's old buffers. */
  private startOver(): void {
    this.replays.clear();
    this.device.free(...Object.values(this.inputs.buffers));
    this.inputs = this.allocateInputs();
  }

  private runSession(rows: number): Promise<unknown> {
    const { device, architecture, cache } = this;
    const { width, keyValueHeads, headWidth } = architecture;
    const { buffers, capacity } = this.inputs;
    const feeds: Record<string, Tensor> = {
      ...this.weights,
      embeddings: device.tensor(buffers.embeddings, [rows, width]),
      cos: device.tensor(buffers.cos, [capacity, headWidth / 2]),
      sin: device.tensor(buffers.sin, [capacity, headWidth / 2]),
      mask: device.tensor(buffers.mask, [1, 1, rows, capacity]),
      lastSlot: device.tensor(buffers.lastSlot, [1], 'int32'),
      slots: new device.ort.Tensor('int32', [capacity], [1]),
    };
    const fetches = Object.fromEntries(
      Object.entries(this.outputs).map(([name, buffer]) => [name, device.tensor(buffer, [rows, width])]),
    );
    cacheNames(architecture).forEach(({ past, present }, index) => {
      feeds[past] = fetches[present] = device.tensor(cache.buffers[index], [1, keyValueHeads, capacity, headWidth]);
    });
    return device.sessions.body.run(feeds, fetches);
  }
}

function stacked(rows: ArrayLike<number>[]): Float32Array<ArrayBuffer> {
  const values = new Float32Array(rows.length * rows[0].length);
  rows.forEach((row, index) => values.set(row, index * row.length));
  return values;
}
