import type { Tensor } from 'onnxruntime-web';
import { sum } from '../../stats/series';
import { quantizedParts, weight, type Matrix } from '../matrix';
import type { Program } from '../operations';
import type { Gpu } from './gpu';
import type { Graph, WeightInput } from './graphs';

/** The browser copies an upload twice on its way, so each is kept small and waited for. */
const UPLOAD_BYTES = 2 ** 24;

const keyOf = ({ tensors, part, firstRow }: WeightInput) => [...tensors, part, firstRow].join(' ');

/** A model's weights, in buffers that are filled as tensors arrive, and that all its graphs read. */
export class GpuWeights {
  private readonly buffers = new Map<string, { input: WeightInput; buffer: GPUBuffer }>();
  private unsettled = 0;

  constructor(
    private readonly gpu: Gpu,
    private readonly shapes: Program['shapes'],
    graphs: Graph[],
  ) {
    for (const input of graphs.flatMap(({ weights }) => weights)) {
      const bytes = input.shape.reduce((product, size) => product * size, input.type === 'uint8' ? 1 : 4);
      this.buffers.set(keyOf(input), { input, buffer: gpu.buffer(bytes) });
    }
  }

  feeds({ weights }: Graph): Record<string, Tensor> {
    const tensorOf = (input: WeightInput) =>
      this.gpu.tensor(weight(this.buffers, keyOf(input)).buffer, input.shape, input.type);
    return Object.fromEntries(weights.map((input) => [input.name, tensorOf(input)]));
  }

  async put(name: string, matrix: Matrix): Promise<void> {
    for (const { input, buffer } of this.buffers.values()) {
      if (!input.tensors.includes(name)) continue;
      const before = input.tensors.slice(0, input.tensors.indexOf(name)).map((other) => weight(this.shapes, other));
      const values = input.part === 'floats' ? matrix.bytes : quantizedParts(matrix)[input.part];
      // Stacked vectors are taken as columns, so that each has as many rows as values.
      const rowsOf = ({ rows, columns }: Omit<Matrix, 'bytes'>) => (input.shape.length === 1 ? columns : rows);
      const rowBytes = values.byteLength / rowsOf(matrix);
      const start = sum(before.map(rowsOf));
      const first = Math.max(start, input.firstRow);
      const end = Math.min(start + rowsOf(matrix), input.firstRow + input.rows);
      const source = values.byteOffset + (first - start) * rowBytes;
      const target = (first - input.firstRow) * rowBytes;
      const size = (end - first) * rowBytes;
      for (let sent = 0; sent < size; sent += UPLOAD_BYTES) {
        const bytes = Math.min(UPLOAD_BYTES, size - sent);
        this.gpu.device.queue.writeBuffer(buffer, target + sent, values.buffer, source + sent, bytes);
        this.unsettled += bytes;
        if (this.unsettled < UPLOAD_BYTES) continue;
        this.unsettled = 0;
        await this.gpu.settle();
      }
    }
  }
}
