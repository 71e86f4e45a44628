import type { Tensor } from 'onnxruntime-web';
import { applyEdit, MASKED, type Program, type RowEdit, type Sites } from '../operations';
import { cacheNames, traceBody, type BodyGraph, type Editable } from './body-graph';
import type { Gpu } from './gpu';
import type { GpuCache } from './gpu-cache';
import type { GpuWeights } from './gpu-weights';
import { record } from './recording';
import { EMBEDDINGS, type Output } from './tracer';

/** A step is padded to one of these sizes. The products work on tiles of 16 rows anyway. */
export const STEP_ROWS = [16, 32, 64, 128, 192, 256];
const MOST_ROWS = Math.max(...STEP_ROWS);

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
  edits: RowEdit[];
  cos: number[][];
  sin: number[][];
  /** Writes what is added to the token's score at each place that it sees. */
  unmask: (row: number, biases: Float32Array) => void;
}

/** Runs the body's graph. Every input and output has a buffer that stays, so each size of step is recorded once. */
export class GpuBody {
  /** By name, each with a row for each token of the last step. */
  private readonly values = new Map<string, GPUBuffer>();
  private readonly replays = new Map<number, () => void>();
  private inputs;
  /** Those whose buffers are not zeros. */
  private edited: Editable[] = [];

  constructor(
    private readonly gpu: Gpu,
    private readonly program: Program,
    private readonly weights: GpuWeights,
    private readonly cache: GpuCache,
    public graph: BodyGraph,
  ) {
    for (const output of this.outputs) this.bufferOf(output);
    this.inputs = this.allocateInputs();
  }

  private get outputs(): Output[] {
    return [this.graph.final, ...[...this.graph.kept.values()].flat()];
  }

  bufferOf({ name, width }: Output): GPUBuffer {
    const buffer = this.values.get(name) ?? this.gpu.buffer(4 * MOST_ROWS * width);
    this.values.set(name, buffer);
    return buffer;
  }

  async run({ first, embeddings, edits, cos, sin, unmask }: BodyInputs, sites: Sites): Promise<void> {
    const kept = [...this.graph.kept.keys()];
    const edited = this.graph.editable.map(({ site }) => site);
    if (sites.kept.some((site) => !kept.includes(site)) || sites.edited.some((site) => !edited.includes(site)))
      await this.retrace({ kept: [...kept, ...sites.kept], edited: [...edited, ...sites.edited] });
    this.writeEdits(edits, embeddings.length);
    if (this.inputs.capacity !== this.cache.capacity) this.startOver();
    const { queue } = this.gpu.device;
    const { buffers, capacity } = this.inputs;
    const rows = paddedRows(embeddings.length);
    const writeRows = (buffer: GPUBuffer, values: ArrayLike<number>[], firstRow = 0) =>
      queue.writeBuffer(buffer, 4 * firstRow * values[0].length, stacked(values));
    writeRows(this.bufferOf({ name: EMBEDDINGS, width: this.program.width }), embeddings);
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
    else this.replays.set(rows, await record(this.gpu, () => this.runSession(rows)));
  }

  private allocateInputs() {
    const { gpu, cache } = this;
    const { headWidth } = this.program;
    const floats = (count: number) => gpu.buffer(4 * count);
    const buffers = {
      cos: floats((cache.capacity * headWidth) / 2),
      sin: floats((cache.capacity * headWidth) / 2),
      mask: floats(MOST_ROWS * cache.capacity),
      lastSlot: floats(1),
    };
    return { buffers, capacity: cache.capacity };
  }

  private writeEdits(edits: RowEdit[], tokens: number): void {
    const { gpu, program, graph } = this;
    const editsOf = (editable: Editable) =>
      edits.filter(({ site, layer }) => site === editable.site && layer === editable.layer);
    const stale = this.edited.flatMap(({ drops, shifts }) => [drops, shifts]);
    if (stale.length > 0) gpu.submit((encoder) => stale.forEach((input) => encoder.clearBuffer(this.bufferOf(input))));
    this.edited = edits.length > 0 ? graph.editable.filter((editable) => editsOf(editable).length > 0) : [];
    for (const editable of this.edited) {
      const { width } = editable.drops;
      // What the edits leave of ones is what they keep, and what they make of zeros is what they add.
      const editedFrom = (start: number) => {
        const values = new Float32Array(tokens * width).fill(start);
        for (const edit of editsOf(editable))
          applyEdit(start ? { ...edit, shift: undefined } : edit, program.headWidth, (row) =>
            values.subarray(row * width, (row + 1) * width),
          );
        return values;
      };
      const kept = editedFrom(1);
      const shifts = editedFrom(0);
      gpu.device.queue.writeBuffer(
        this.bufferOf(editable.drops),
        0,
        kept.map((share) => 1 - share),
      );
      gpu.device.queue.writeBuffer(this.bufferOf(editable.shifts), 0, shifts);
    }
  }

  private async retrace(sites: Sites): Promise<void> {
    const graph = traceBody(this.program, sites);
    await this.gpu.replaceBody(graph);
    this.graph = graph;
    this.edited = [];
    this.replays.clear();
    this.gpu.free(...this.values.values());
    this.values.clear();
  }

  /** The recordings name the cache's old buffers. */
  private startOver(): void {
    this.replays.clear();
    this.gpu.free(...Object.values(this.inputs.buffers));
    this.inputs = this.allocateInputs();
  }

  private runSession(rows: number): Promise<unknown> {
    const { gpu, program, cache } = this;
    const { width, keyValueHeads, headWidth } = program;
    const { buffers, capacity } = this.inputs;
    const rowsOf = (value: Output) => gpu.tensor(this.bufferOf(value), [rows, value.width]);
    const feeds: Record<string, Tensor> = {
      ...this.weights.feeds(this.graph),
      [EMBEDDINGS]: rowsOf({ name: EMBEDDINGS, width }),
      cos: gpu.tensor(buffers.cos, [capacity, headWidth / 2]),
      sin: gpu.tensor(buffers.sin, [capacity, headWidth / 2]),
      mask: gpu.tensor(buffers.mask, [1, 1, rows, capacity]),
      lastSlot: gpu.tensor(buffers.lastSlot, [1], 'int32'),
      slots: new gpu.ort.Tensor('int32', [capacity], [1]),
    };
    for (const { drops, shifts } of this.graph.editable)
      for (const output of [drops, shifts]) feeds[output.name] = rowsOf(output);
    const fetches = Object.fromEntries(
      this.outputs.filter(({ name }) => name !== EMBEDDINGS).map((output) => [output.name, rowsOf(output)]),
    );
    cacheNames(program.layers).forEach(({ past, present }, index) => {
      feeds[past] = fetches[present] = gpu.tensor(cache.buffers[index], [1, keyValueHeads, capacity, headWidth]);
    });
    return gpu.sessions.body.run(feeds, fetches);
  }
}

export function stacked(rows: ArrayLike<number>[]): Float32Array<ArrayBuffer> {
  const values = new Float32Array(rows.length * rows[0].length);
  rows.forEach((row, index) => values.set(row, index * row.length));
  return values;
}
