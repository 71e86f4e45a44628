import { emptyMatrix, weight, type Bits, type Matrix, type MatrixShape } from '../../../compute/matrix';
import { sum } from '../../../stats/series';
import { readArchitecture } from '../../architecture';
import { assertFits, layoutOf, weightShapes, type MemoryLimit } from '../../weights';
import { ByteReader, readRange, type FileStream, type ModelFiles } from '../files';
import { repeatsEmbedding } from '../repeated-head';
import { decodeBlocks, isCoarse, storedBytes, writeStoredRows } from './blocks';
import { chooseParts, TYPES_READ } from './choose-file';
import { configOf, tokenizerDocuments } from './documents';
import { readGgufHeader, type GgufTensor } from './header';

const MAX_ROPE_PAIRS = 512;
const BYTES_PER_READ = 2 ** 20;

/** GGUF's names for the parts of transformers' names. */
const RENAMED = {
  'model.embed_tokens': 'token_embd',
  'model.norm': 'output_norm',
  lm_head: 'output',
  'model.layers': 'blk',
  input_layernorm: 'attn_norm',
  post_attention_layernorm: 'ffn_norm',
  'self_attn.o_proj': 'attn_output',
  'self_attn.': 'attn_',
  'mlp.': 'ffn_',
  _proj: '',
};

type Located = GgufTensor & { end: number };

/** Reads llama.cpp's files, and makes every check that needs no download of their weights. */
export async function inspectGguf(files: ModelFiles, bits: Bits, limit: MemoryLimit): Promise<FileStream> {
  const parts = chooseParts(files, bits);
  const headers = await Promise.all(parts.map((file) => readGgufHeader(files, file)));
  const header = { ...headers[0], tensors: headers.flatMap(({ tensors }) => tensors) };
  const stored = new Map(header.tensors.map((tensor) => [tensor.name, tensor]));
  const located = (name: string) => {
    const tensor = stored.get(`${name}.weight`);
    return tensor && locate(files, tensor);
  };
  const embedding = located('token_embd');
  const head = located('output');
  const divisors = located('rope_freqs');
  const isTied =
    !embedding || !head || (embedding.type === head.type && (await repeatsEmbedding(files, embedding, head)));
  const config = configOf(header, isTied, divisors && (await readDivisors(files, divisors)));
  const architecture = readArchitecture(config, 'GGUF header');
  assertFits(layoutOf(architecture, bits), limit);
  const documents = { 'config.json': JSON.stringify(config), ...tokenizerDocuments(header) };
  const wanted = [...weightShapes(architecture, bits)].map(([target, shape]) => ({
    ...locate(files, find(stored, target, shape)),
    target,
    bits: shape.bits,
  }));
  const coarse = wanted.find(({ name, type }) => name.startsWith('blk.') && isCoarse(type));
  const quantized = wanted.find(({ name, type }) => name.startsWith('blk.') && (isCoarse(type) || type === 'Q8_0'));
  if (quantized && bits === 32) {
    throw new Error(`Its ${quantized.name} is ${quantized.type}, so it cannot run unquantized. Choose 8 bits.`);
  }
  // Rounding a coarse file to 4 bits again would lose as much as its maker did.
  const widened = coarse ? wanted.filter((tensor) => tensor.bits === 4 && tensor.type !== 'Q4_0') : [];
  const layout = layoutOf(
    architecture,
    bits,
    widened.map(({ target }) => target),
  );
  assertFits(layout, limit);
  const pairedWidth = config.model_type === 'llama' ? architecture.headWidth : 0;
  return {
    name: files.name,
    revision: files.revision,
    original: files.original,
    layout,
    quantization: coarse && (header.fileType ?? coarse.type),
    files: parts,
    bytes: sum(parts.map((file) => files.sizes.get(file) ?? 0)),
    async read(put, onBytes) {
      for (const file of parts) {
        const inFile = wanted.filter((tensor) => tensor.file === file).sort((a, b) => a.start - b.start);
        await ByteReader.over(files, file, { onBytes }, async (reader) => {
          for (const [index, tensor] of inFile.entries()) {
            await reader.skip(tensor.start - (index && inFile[index - 1].end));
            const paired = /attn_[qk]\./.test(tensor.name) ? pairedWidth : 0;
            await put(tensor.target, await readMatrix(reader, tensor, weight(layout.shapes, tensor.target), paired));
          }
        });
      }
      return documents;
    },
  };
}

/** The tensor that transformers would call `target`. */
function find(stored: Map<string, GgufTensor>, target: string, shape: MatrixShape): GgufTensor {
  const name = Object.entries(RENAMED).reduce((text, [from, to]) => text.replace(from, to), target);
  const tensor = stored.get(name);
  if (!tensor) throw new Error(`Its weights lack ${name}, which its GGUF header implies.`);
  const { rows, columns } = tensor;
  if (rows !== shape.rows || columns !== shape.columns) {
    throw new Error(`Its ${name} is ${rows} × ${columns}, but its header implies ${shape.rows} × ${shape.columns}.`);
  }
  return tensor;
}

function locate(files: ModelFiles, tensor: GgufTensor): Located {
  const { name, type, rows, columns, file, start } = tensor;
  const rowBytes = storedBytes(type, columns);
  if (!rowBytes) throw new Error(`Its ${name} is ${type}. ${TYPES_READ}`);
  const end = start + rows * rowBytes;
  const size = files.sizes.get(file) ?? 0;
  if (end > size) throw new Error(`${file} is cut short at ${size} bytes. Fetch it again.`);
  return { ...tensor, end };
}

/** Llama 3's RoPE scaling, which GGUF stores as a tensor. */
async function readDivisors(files: ModelFiles, { name, file, type, rows, columns, start, end }: Located) {
  if (rows * columns > MAX_ROPE_PAIRS) throw new Error(`Its ${name} has ${rows * columns} values, more than any head.`);
  return [...decodeBlocks(type, await readRange(files, file, start, end))];
}

/** For Llama, llama.cpp pairs each row in the first half of a head of `pairedWidth` with one in the second half. */
async function readMatrix(
  reader: ByteReader,
  { type, start, end }: Located,
  shape: MatrixShape,
  pairedWidth: number,
): Promise<Matrix> {
  const unpaired = (index: number) => {
    const place = pairedWidth && index % pairedWidth;
    return index - place + (place % 2) * (pairedWidth / 2) + (place >> 1);
  };
  const matrix = emptyMatrix(shape);
  const rowBytes = (end - start) / shape.rows;
  const rowsPerRead = Math.ceil(BYTES_PER_READ / rowBytes);
  for (let first = 0; first < shape.rows; first += rowsPerRead) {
    const count = Math.min(rowsPerRead, shape.rows - first);
    const bytes = await reader.read(count * rowBytes);
    const together = pairedWidth ? 1 : count;
    for (let row = 0; row < count; row += together) {
      writeStoredRows(matrix, unpaired(first + row), type, bytes.subarray(row * rowBytes, (row + together) * rowBytes));
    }
  }
  if (pairedWidth && shape.rows === 1) {
    const biases = new Float32Array(matrix.bytes.buffer);
    biases.slice().forEach((value, index) => (biases[unpaired(index)] = value));
  }
  return matrix;
}
