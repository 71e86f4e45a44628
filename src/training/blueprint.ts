import { readArchitecture, type Architecture } from '../model/architecture';
import type { ModelDocuments } from '../model/documents';
import { safetensorsFile } from '../model/sources/safetensors';
import { weightShapes } from '../model/weights';
import { seededRandom } from '../stats/random';
import type { Curriculum } from './curriculum';
import { RECIPE_FILE, type Recipe } from './recipe';

/** A tensor's place among all the weights, which training keeps in one array. */
export interface Slot {
  name: string;
  shape: number[];
  start: number;
  end: number;
}

/** A checkpoint's files by name. */
export type ModelBytes = Record<string, Uint8Array<ArrayBuffer>>;

export const WEIGHTS_FILE = 'model.safetensors';

const MLP_RATIO = 2;
/** Far below Qwen's, so that every pair of a narrow head turns within a short item. */
const ROPE_THETA = 1000;

/** The model that a recipe describes, apart from its weights. */
export class Blueprint {
  readonly architecture: Architecture;
  readonly slots: Slot[] = [];
  readonly size: number;
  private readonly documents: ModelDocuments;

  constructor(
    private readonly recipe: Recipe,
    curriculum: Curriculum,
  ) {
    const config = configOf(recipe, curriculum);
    this.architecture = readArchitecture(config);
    this.documents = {
      'config.json': `${JSON.stringify(config, undefined, 2)}\n`,
      ...curriculum.vocabulary.documents(),
    };
    let start = 0;
    for (const [name, { rows, columns }] of weightShapes(this.architecture, 32)) {
      this.slots.push({ name, shape: rows === 1 ? [columns] : [rows, columns], start, end: (start += rows * columns) });
    }
    this.size = start;
  }

  initialWeights(): Float32Array<ArrayBuffer> {
    const random = seededRandom(this.recipe.seed, 'weights');
    const weights = new Float32Array(this.size);
    for (const { name, shape, start, end } of this.slots) {
      if (shape.length === 1) weights.fill(name.endsWith('.bias') ? 0 : 1, start, end);
      else {
        const bound = shape[1] ** -0.5;
        for (let place = start; place < end; place++) weights[place] = bound * (2 * random.float() - 1);
      }
    }
    return weights;
  }

  /** The checkpoint with these weights, and its recipe. */
  files(weights: Float32Array): ModelBytes {
    const texts = { ...this.documents, [RECIPE_FILE]: `${JSON.stringify(this.recipe, undefined, 2)}\n` };
    const tensors = this.slots.map(({ name, shape, start, end }) => ({
      name,
      shape,
      values: weights.subarray(start, end),
    }));
    return {
      ...Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, new TextEncoder().encode(text)])),
      [WEIGHTS_FILE]: safetensorsFile(tensors),
    };
  }
}

function configOf({ encoding, width, layers, heads }: Recipe, curriculum: Curriculum): object {
  // Under Qwen2's name, transformers would run the other encodings as RoPE and say nothing.
  const family =
    encoding === 'rope'
      ? { model_type: 'qwen2', architectures: ['Qwen2ForCausalLM'] }
      : { model_type: 'lengthwise', position_encoding: encoding };
  return {
    ...family,
    hidden_size: width,
    intermediate_size: MLP_RATIO * width,
    num_hidden_layers: layers,
    num_attention_heads: heads,
    num_key_value_heads: heads,
    vocab_size: curriculum.vocabulary.size,
    max_position_embeddings: curriculum.context,
    hidden_act: 'silu',
    rms_norm_eps: 1e-6,
    rope_theta: ROPE_THETA,
    tie_word_embeddings: true,
    eos_token_id: curriculum.vocabulary.endToken,
    torch_dtype: 'float32',
    ...(encoding === 'randomised' && { position_ids: curriculum.testPositions() }),
  };
}
