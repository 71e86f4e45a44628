import * as z from 'zod';
import { emptyMatrix, writeRows, type Matrix, type MatrixShape } from '../../compute/matrix';
import { parseJson } from '../documents';
import { ByteReader, readRange, type ModelFiles, type OnBytes, type PutMatrix } from './files';
import { FLOAT_BYTES, toFloat32 } from './floats';

export interface StoredTensor {
  name: string;
  dtype: string;
  shape: number[];
  /** From the start of the file. */
  start: number;
  end: number;
}

const LENGTH_BYTES = 8;
const MAX_HEADER_BYTES = 100e6;
const WEIGHTS_PER_READ = 2 ** 20;

const entrySchema = z.object({
  dtype: z.string(),
  shape: z.array(z.int().nonnegative()),
  data_offsets: z.tuple([z.int(), z.int()]),
});
const headerSchema = z
  .record(z.string(), z.unknown())
  .transform((header) => Object.entries(header).filter(([name]) => name !== '__metadata__'))
  .pipe(z.array(z.tuple([z.string(), entrySchema])));

async function headerOf(files: ModelFiles, file: string): Promise<{ header: string; dataStart: number }> {
  const size = files.sizes.get(file) ?? 0;
  const firstBytes = (bytes: number) => readRange(files, file, 0, bytes);
  const length =
    size < LENGTH_BYTES ? Infinity : Number(new BigUint64Array((await firstBytes(LENGTH_BYTES)).buffer)[0]);
  const dataStart = LENGTH_BYTES + length;
  if (length > MAX_HEADER_BYTES || dataStart > size) {
    const hint = size < 1024 ? ' It may be a Git LFS pointer: run "git lfs pull" in the folder.' : '';
    throw new Error(`${file} is not a safetensors file.${hint}`);
  }
  return { header: new TextDecoder().decode((await firstBytes(dataStart)).subarray(LENGTH_BYTES)), dataStart };
}

export async function readMetadata(files: ModelFiles, file: string): Promise<Record<string, unknown>> {
  const { header } = await headerOf(files, file);
  return (
    parseJson(`${file} header`, header, z.object({ __metadata__: z.looseObject({}).nullish() })).__metadata__ ?? {}
  );
}

/** The tensors of a file in their order there. It fetches the header alone. */
export async function readHeader(files: ModelFiles, file: string): Promise<StoredTensor[]> {
  const size = files.sizes.get(file) ?? 0;
  const { header, dataStart } = await headerOf(files, file);
  const tensors = parseJson(`${file} header`, header, headerSchema)
    .map(([name, { dtype, shape, data_offsets }]) => {
      const [start, end] = data_offsets.map((offset) => dataStart + offset);
      return { name, dtype, shape, start, end };
    })
    .sort((a, b) => a.start - b.start || a.end - b.end);
  if (tensors.some(({ end }) => end > size)) throw new Error(`${file} is cut short at ${size} bytes. Fetch it again.`);
  tensors.forEach(({ name, dtype, shape, start, end }, index) => {
    const bytes = shape.reduce((product, length) => product * length, FLOAT_BYTES[dtype] ?? NaN);
    if (bytes !== end - start && !Number.isNaN(bytes)) {
      throw new Error(`${file} is damaged: ${name} is ${shape.join(' × ')} in ${dtype}, and has ${end - start} bytes.`);
    }
    if (end > start && start < (index > 0 ? tensors[index - 1].end : dataStart)) {
      throw new Error(`${file} is damaged: ${name} overlaps what stands before it.`);
    }
  });
  return tensors;
}

export function assertReadableAs(tensor: StoredTensor, { rows, columns }: MatrixShape, says = 'config.json'): void {
  const elementBytes = FLOAT_BYTES[tensor.dtype];
  if (!elementBytes) throw new Error(`Its ${tensor.name} is ${tensor.dtype}; weights must be F32, F16 or BF16.`);
  if (tensor.shape.at(-1) !== columns || tensor.end - tensor.start !== rows * columns * elementBytes) {
    throw new Error(`Its ${tensor.name} is ${tensor.shape.join(' × ')}, but ${says} implies ${rows} × ${columns}.`);
  }
}

/** Reads the tensors that `shapes` names, in one pass over the file. */
export function readMatrices(
  files: ModelFiles,
  file: string,
  tensors: StoredTensor[],
  shapes: Map<string, MatrixShape>,
  put: PutMatrix,
  onBytes?: OnBytes,
): Promise<void> {
  return ByteReader.over(files, file, { onBytes }, async (reader) => {
    let position = 0;
    for (const tensor of tensors) {
      const shape = shapes.get(tensor.name);
      if (!shape) continue;
      await reader.skip(tensor.start - position);
      await put(tensor.name, await readMatrix(reader, tensor, shape));
      position = tensor.end;
    }
  });
}

/** Reads the tensor that is next in the stream, a few rows at a time, so that it is never whole in float32. */
async function readMatrix(reader: ByteReader, tensor: StoredTensor, shape: MatrixShape): Promise<Matrix> {
  const matrix = emptyMatrix(shape);
  const rowBytes = (tensor.end - tensor.start) / shape.rows;
  const rowsPerRead = Math.ceil(WEIGHTS_PER_READ / shape.columns);
  for (let row = 0; row < shape.rows; row += rowsPerRead) {
    const { buffer } = await reader.read(Math.min(rowsPerRead, shape.rows - row) * rowBytes);
    writeRows(matrix, row, toFloat32(buffer, tensor.dtype));
  }
  return matrix;
}

export function safetensorsFile(
  tensors: { name: string; shape: number[]; values: Float32Array }[],
  metadata: Record<string, string> = {},
): Uint8Array<ArrayBuffer> {
  let size = 0;
  const entries = tensors.map(({ name, shape, values }) => {
    return [name, { dtype: 'F32', shape, data_offsets: [size, (size += values.byteLength)] }] as const;
  });
  const json = JSON.stringify({ __metadata__: { format: 'pt', ...metadata }, ...Object.fromEntries(entries) });
  // Spaces pad the header, so that the values are aligned.
  const padding = -new TextEncoder().encode(json).length & (LENGTH_BYTES - 1);
  const header = new TextEncoder().encode(json + ' '.repeat(padding));
  const dataStart = LENGTH_BYTES + header.length;
  const file = new Uint8Array(dataStart + size);
  new DataView(file.buffer).setBigUint64(0, BigInt(header.length), true);
  file.set(header, LENGTH_BYTES);
  tensors.forEach(({ values }, index) =>
    new Float32Array(file.buffer, dataStart + entries[index][1].data_offsets[0]).set(values),
  );
  return file;
}
