import { groupBy, sum } from '../../../stats/series';
import type { MemoryLimit } from '../../backend';
import { readArchitecture } from '../../model/architecture';
import { emptyMatrix, type Bits, type Matrix, type MatrixShape } from '../../model/matrix';
import { assertFits, layoutOf } from '../../model/weights';
import { ByteReader, readRange, type FileStream, type ModelFiles } from '../files';
import { storedBytes, writeStoredRow } from './blocks';
import { configOf, tokenizerDocuments } from './documents';
import { readGgufHeader, type GgufTensor } from './header';

/** For each bit width, the files that lose nothing more to it, smallest first. */
const LABELS: Record<Bits, string[]> = {
  4: ['q4_0', 'q8_0', 'f16', 'fp16', 'bf16', 'f32'],
  8: ['q8_0', 'f16', 'fp16', 'bf16', 'f32'],
  32: ['f16', 'fp16', 'bf16', 'f32'],
};
const SPLIT = /-\d{5}-of-(\d{5})(?=\.gguf$)/i;
const SAMPLE_BYTES = 2 ** 14;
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

interface Wanted extends GgufTensor {
  /** As transformers names it. */
  target: string;
  shape: MatrixShape;
  end: number;
}

export function ggufFiles({ sizes }: ModelFiles): string[] {
  return [...sizes.keys()].filter((file) => /^[^.].*\.gguf$/i.test(file)).sort();
}

/** Reads llama.cpp's files, and makes every check that needs no download of their weights. */
export async function inspectGguf(files: ModelFiles, bits: Bits, limit: MemoryLimit): Promise<FileStream> {
  const parts = chooseParts(files, bits);
  const headers = await Promise.all(parts.map((file) => readGgufHeader(files, file)));
  const header = { ...headers[0], tensors: headers.flatMap(({ tensors }) => tensors) };
  const stored = new Map(header.tensors.map((tensor) => [tensor.name, tensor]));
  const config = configOf(header, await isTied(files, stored.get('token_embd.weight'), stored.get('output.weight')));
  const architecture = readArchitecture(config, 'GGUF header');
  assertFits(architecture, bits, limit);
  const documents = { 'config.json': JSON.stringify(config), ...tokenizerDocuments(header) };
  const layout = layoutOf(architecture, bits);
  const wanted = [...layout.shapes].map(([target, shape]) => locate(files, stored, target, shape));
  const pairedWidth = config.model_type === 'llama' ? architecture.headWidth : 0;
  return {
    name: files.name,
    revision: files.revision,
    layout,
    files: parts,
    bytes: sum(parts.map((file) => files.sizes.get(file) ?? 0)),
    async read(put, onBytes) {
      for (const file of parts) {
        const inFile = wanted.filter((tensor) => tensor.file === file).sort((a, b) => a.start - b.start);
        await ByteReader.over(files, file, { onBytes }, async (reader) => {
          for (const [index, tensor] of inFile.entries()) {
            await reader.skip(tensor.start - (index && inFile[index - 1].end));
            await put(
              tensor.target,
              await readMatrix(reader, tensor, /attn_[qk]\./.test(tensor.name) ? pairedWidth : 0),
            );
          }
        });
      }
      return documents;
    },
  };
}

/** The file for that bit width, or the parts that it is split into. */
function chooseParts(files: ModelFiles, bits: Bits): string[] {
  const models = [...groupBy(ggufFiles(files), (file) => file.replace(SPLIT, ''))];
  const labelOf = (name: string) => /(?:^|[-._])(i?q\d\w*|b?fp?\d\d)\.gguf$/i.exec(name)?.[1].toLowerCase();
  const [, parts] =
    LABELS[bits].flatMap((label) => models.filter(([name]) => labelOf(name) === label)).at(0) ??
    // A lone file need not say what it holds.
    (models.length === 1 && !labelOf(models[0][0]) ? models[0] : []);
  if (!parts) {
    const labels = [...new Set(models.map(([name]) => labelOf(name) ?? name))];
    const advice = labels.includes('q8_0') ? 'Choose 8 bits.' : labels.includes('q4_0') ? 'Choose 4 bits.' : '';
    throw new Error(
      `At ${bits} bits it needs a GGUF file in ${LABELS[bits][0].toUpperCase()} or finer, and it has ${labels.join(', ').toUpperCase()}. ` +
        (advice || 'Only Q4_0, Q8_0 and float files are read.'),
    );
  }
  const split = parts.filter((file) => SPLIT.test(file));
  if (split.length < parts.length) return parts.filter((file) => !split.includes(file));
  const count = Number(SPLIT.exec(split[0])?.[1]);
  if (split.length !== count) throw new Error(`${split[0]} is one of ${count} parts, and ${split.length} are there.`);
  return split;
}

/** Some publishers store a tied head a second time. Samples of both tell, and save its memory. */
async function isTied(files: ModelFiles, embedding?: GgufTensor, head?: GgufTensor): Promise<boolean> {
  if (!embedding || !head) return true;
  const bytes = storedBytes(head.type, head.rows * head.columns);
  const isAlike = (['type', 'rows', 'columns'] as const).every((key) => embedding[key] === head[key]);
  const isWhole = ({ file, start }: GgufTensor) => start + (bytes ?? Infinity) <= (files.sizes.get(file) ?? 0);
  if (!bytes || !isAlike || ![embedding, head].every(isWhole)) return false;
  const length = Math.min(bytes, SAMPLE_BYTES);
  const samples = async ({ file, start }: GgufTensor) => {
    const offsets = [0, 0.5, 1].map((share) => start + Math.floor(share * (bytes - length)));
    return (await Promise.all(offsets.map((offset) => readRange(files, file, offset, offset + length)))).join();
  };
  const [first, second] = await Promise.all([embedding, head].map(samples));
  return first === second;
}

function locate(files: ModelFiles, stored: Map<string, GgufTensor>, target: string, shape: MatrixShape): Wanted {
  const name = Object.entries(RENAMED).reduce((text, [from, to]) => text.replace(from, to), target);
  const tensor = stored.get(name);
  if (!tensor) throw new Error(`Its weights lack ${name}, which its GGUF header implies.`);
  const { type, rows, columns, file, start } = tensor;
  const rowBytes = storedBytes(type, columns);
  if (!rowBytes) throw new Error(`Its ${name} is ${type}. Only Q4_0, Q8_0 and float GGUF files are read.`);
  if (rows !== shape.rows || columns !== shape.columns) {
    throw new Error(`Its ${name} is ${rows} × ${columns}, but its header implies ${shape.rows} × ${shape.columns}.`);
  }
  // The run would claim more precision than it has.
  const storedBits = Number(/^Q(\d)/.exec(type)?.[1] ?? 32);
  if (name.startsWith('blk.') && storedBits < shape.bits && shape.rows > 1) {
    throw new Error(`Its ${name} is ${type}, coarser than ${shape.bits} bits. Choose ${storedBits < 8 ? 4 : 8} bits.`);
  }
  const end = start + rows * rowBytes;
  const size = files.sizes.get(file) ?? 0;
  if (end > size) throw new Error(`${file} is cut short at ${size} bytes. Fetch it again.`);
  return { ...tensor, target, shape, end };
}

/** For Llama, llama.cpp pairs each row in the first half of a head of `pairedWidth` with one in the second half. */
async function readMatrix(
  reader: ByteReader,
  { shape, type, start, end }: Wanted,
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
    for (let row = 0; row < count; row++) {
      writeStoredRow(matrix, unpaired(first + row), type, bytes.subarray(row * rowBytes, (row + 1) * rowBytes));
    }
  }
  if (pairedWidth && shape.rows === 1) {
    const biases = new Float32Array(matrix.bytes.buffer);
    biases.slice().forEach((value, index) => (biases[unpaired(index)] = value));
  }
  return matrix;
}
