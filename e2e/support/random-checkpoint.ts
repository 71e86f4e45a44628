import { appendFileSync, cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fixture, readFixture } from './fixtures';
import { modelFolder } from '../../src/cli/model-folder';
import { isVector } from '../../src/compute/matrix';
import { readArchitecture, type Architecture } from '../../src/model/architecture';
import { DOCUMENT_NAMES } from '../../src/model/documents';
import { weightShapes } from '../../src/model/weights';
import { seededRandom } from '../../src/stats/random';
import { groupBy } from '../../src/stats/series';

const SHARD_WEIGHTS = 5e8;
const POOL = 2 ** 20;
const BFLOAT_ONE = 0x3f80;

/** Seeded weights for a Qwen2 of that shape, in shards. */
export function writeRandomCheckpoint(
  architecture: Architecture,
  out: string,
  tokenizer = fixture('models/qwen2'),
): void {
  mkdirSync(out, { recursive: true });
  const { sizes } = modelFolder(tokenizer);
  for (const file of DOCUMENT_NAMES.filter((name) => sizes.has(name)))
    cpSync(join(tokenizer, file), join(out, file), { dereference: true });
  const config = {
    architectures: ['Qwen2ForCausalLM'],
    model_type: 'qwen2',
    hidden_size: architecture.width,
    intermediate_size: architecture.mlpWidth,
    num_hidden_layers: architecture.layers,
    num_attention_heads: architecture.heads,
    num_key_value_heads: architecture.keyValueHeads,
    vocab_size: architecture.vocabulary,
    tie_word_embeddings: architecture.tiedHead,
    max_position_embeddings: 32768,
    rms_norm_eps: 1e-6,
    rope_theta: 1e6,
  };
  writeFileSync(join(out, 'config.json'), JSON.stringify(config));

  const random = seededRandom('random model');
  const floats = Float32Array.from({ length: 2 * POOL }, () => (random.float() - 0.5) * 0.07);
  const pool = Uint16Array.from(new Uint32Array(floats.buffer), (bits) => bits >>> 16);
  let written = 0;
  const shards = groupBy(weightShapes(architecture, 32), ([, { rows, columns }]) => {
    return `model-${Math.floor((written += rows * columns) / SHARD_WEIGHTS)}.safetensors`;
  });
  for (const [file, tensors] of shards) {
    let end = 0;
    const entries = tensors.map(([name, { rows, columns }]) => {
      const shape = isVector(name) ? [columns] : [rows, columns];
      return [name, { dtype: 'BF16', shape, data_offsets: [end, (end += 2 * rows * columns)] }];
    });
    const header = Buffer.from(JSON.stringify({ __metadata__: { format: 'pt' }, ...Object.fromEntries(entries) }));
    writeFileSync(
      join(out, file),
      Buffer.concat([new Uint8Array(BigUint64Array.of(BigInt(header.length)).buffer), header]),
    );
    for (const [name, { rows, columns }] of tensors) {
      for (let left = rows * columns; left > 0; left -= POOL) {
        const values = pool.subarray(random.int(0, POOL)).slice(0, Math.min(POOL, left));
        appendFileSync(
          join(out, file),
          new Uint8Array((name.endsWith('norm.weight') ? values.fill(BFLOAT_ONE) : values).buffer),
        );
      }
    }
  }
  const places = [...shards].flatMap(([file, tensors]) => tensors.map(([name]) => [name, file]));
  const index = { metadata: {}, weight_map: Object.fromEntries(places) as object };
  writeFileSync(join(out, 'model.safetensors.index.json'), JSON.stringify(index));
}

/** The fixtures count as tiny. This one is just large enough for `auto` to try threads and the GPU. */
export function writeSizeableCheckpoint(out: string): string {
  const config = { ...(readFixture('models/qwen2/config.json') as object), num_hidden_layers: 1, vocab_size: 2 ** 15 };
  writeRandomCheckpoint(readArchitecture(config), out);
  return out;
}
