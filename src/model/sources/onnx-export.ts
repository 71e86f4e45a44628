// Which files of an ONNX export to run. It needs only their list and the config, so a command can ask it too.
import * as z from 'zod';
import type { Bits } from '../../compute/matrix';
import { sum } from '../../stats/series';
import { formatBytes } from '../../text/units';
import { DOCUMENT_NAMES, parseJson } from '../documents';
import type { MemoryLimit } from '../weights';
import { readText, type ModelFiles } from './files';
import { onnxFiles, readOnnxName, type OnnxType } from './file-names';

/**
 * Finest first. An export's "q8" rounds activations too, and is further from the original than its "q4": see
 * docs/performance.md. Half precision overflows in some models, and needs a feature that some GPUs lack.
 */
const COARSE: OnnxType[] = ['q4', 'q8', 'int8', 'uint8', 'fp16', 'q4f16', 'bnb4'];
/** Up to this size, an export runs unquantized unless 4 bits are asked for. */
const MOST_UNQUANTIZED_BYTES = 1.2e9;
/** The graphs of a language model, and those of the text part of one that also sees or hears. */
const GRAPH_SETS = [['model'], ['embed_tokens', 'decoder_model_merged']];

const sizesSchema = z.object({
  vocab_size: z.number().optional(),
  max_position_embeddings: z.number().nullish(),
  n_positions: z.number().nullish(),
  max_seq_len: z.number().nullish(),
});
const configSchema = sizesSchema.extend({
  model_type: z.string(),
  architectures: z.array(z.string()).nullish(),
  is_encoder_decoder: z.boolean().nullish(),
  text_config: sizesSchema.nullish(),
});

export interface OnnxModel {
  family: string;
  type: OnnxType;
  /** The folder of its graphs: "onnx", or none. */
  subfolder: string;
  /** By graph file, how many files of weights lie beside it. */
  dataFiles: Record<string, number>;
  files: string[];
  bytes: number;
  context: number;
  vocabulary: number;
}

export async function inspectOnnx(files: ModelFiles, bits: Bits): Promise<OnnxModel> {
  const absent = ['config.json', 'tokenizer.json'].find((file) => !files.sizes.has(file));
  if (absent) throw new Error(`It is an ONNX export with no ${absent}. Copy that from the original model.`);
  const config = parseJson('config.json', await readText(files, 'config.json'), configSchema);
  const writes = config.architectures?.some((name) => /CausalLM|LMHead|ConditionalGeneration/.test(name)) ?? true;
  if (!writes || config.is_encoder_decoder)
    throw new Error(`This is a "${config.model_type}" model, and only decoders that continue a text are run.`);

  const variant = chosenVariant(files, bits);
  const needed = [...DOCUMENT_NAMES.filter((name) => files.sizes.has(name)), ...variant.files];
  const sizes = config.text_config ?? config;
  return {
    ...variant,
    family: config.model_type,
    files: needed,
    bytes: bytesOf(files, needed),
    context: sizes.max_position_embeddings ?? sizes.n_positions ?? sizes.max_seq_len ?? Infinity,
    vocabulary: sizes.vocab_size ?? Infinity,
  };
}

/** The runtime holds a file and its own copy of the weights at once, within WASM's 4 GB. */
export const ONNX_ON_WASM: MemoryLimit = { bytes: 1.5e9, holder: 'transformers.js on WASM' };

export function assertOnnxFits({ type, bytes }: OnnxModel, limit: MemoryLimit): void {
  if (bytes <= limit.bytes) return;
  throw new Error(
    `It is too large: its ${type} export takes ${formatBytes(bytes)}, and ${limit.holder} holds ` +
      `${formatBytes(limit.bytes)}. Choose ${type === 'fp32' ? 'fewer bits, ' : ''}a smaller model, or an endpoint.`,
  );
}

const bytesOf = ({ sizes }: ModelFiles, names: string[]) => sum(names.map((name) => sizes.get(name) ?? 0));

function chosenVariant(files: ModelFiles, bits: Bits) {
  const whole = variantOf(files, 'fp32');
  const coarse = COARSE.map((type) => variantOf(files, type)).find((variant) => variant !== undefined);
  const isSmall = whole && bytesOf(files, whole.files) <= MOST_UNQUANTIZED_BYTES;
  const variant = bits === 32 || (bits === 8 && isSmall) ? whole : (coarse ?? whole);
  if (variant) return variant;
  if (coarse) throw new Error('It has no unquantized ONNX file. Choose 8 bits.');
  throw new Error(
    'It has no onnx/model.onnx, or quantized form of that. Export it with optimum, as text-generation-with-past.',
  );
}

function variantOf(files: ModelFiles, type: OnnxType) {
  const ofType = onnxFiles(files)
    .map((file) => ({ file, ...readOnnxName(file) }))
    .filter((named) => named.type === type);
  for (const subfolder of ['onnx', ''])
    for (const graphs of GRAPH_SETS) {
      const parts = ofType.filter((named) => named.subfolder === subfolder && graphs.includes(named.graph));
      const mains = parts.filter(({ isData }) => !isData);
      if (mains.length < graphs.length) continue;
      const dataFiles = mains.map(({ file, graph }) => [
        file.replace(/^.*\//, ''),
        parts.filter((named) => named.graph === graph && named.isData).length,
      ]);
      return {
        type,
        subfolder,
        dataFiles: Object.fromEntries(dataFiles) as OnnxModel['dataFiles'],
        files: parts.map(({ file }) => file),
      };
    }
  return undefined;
}
