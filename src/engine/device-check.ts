import { seededRandom } from '../stats/random';
import { integers, relativeError } from '../stats/series';
import { TokenTree } from './decoding/token-tree';
import { Network, type Runtime } from './graph/network';
import { readArchitecture } from './model/architecture';
import { emptyMatrix, writeRows, type Bits } from './model/matrix';
import { weightShapes, type Weights } from './model/weights';

/** Small, but with Qwen's head width and enough rows to reach the kernels that a real model uses. */
const CHECK_MODEL = readArchitecture({
  model_type: 'qwen2',
  hidden_size: 256,
  intermediate_size: 384,
  num_hidden_layers: 1,
  num_attention_heads: 4,
  num_key_value_heads: 2,
  vocab_size: 128,
  tie_word_embeddings: true,
});
const TOLERANCE = 1e-3;

/** Runs a seeded model on both runtimes, and throws if they differ. WASM is the one tested against transformers. */
export async function checkDevice(candidate: Runtime, trusted: Runtime, bits: Bits): Promise<void> {
  const weights = seededWeights(bits);
  const expected = await outputsOn(trusted, weights);
  const actual = await outputsOn(candidate, weights);
  const error = Math.max(...expected.map((values, index) => relativeError(actual[index], values)));
  if (!(error <= TOLERANCE)) throw new Error(`its results are off by ${(100 * error).toPrecision(2)}%`);
}

function seededWeights(bits: Bits): Weights {
  const random = seededRandom('device check');
  const weights: Weights = new Map();
  for (const [name, shape] of weightShapes(CHECK_MODEL, bits)) {
    const matrix = emptyMatrix(shape);
    const centre = name.endsWith('norm.weight') ? 1 : 0;
    writeRows(
      matrix,
      0,
      Float32Array.from({ length: shape.rows * shape.columns }, () => centre + (random.float() - 0.5) / 4),
    );
    weights.set(name, matrix);
  }
  return weights;
}

/** A prompt, then one token on its cache: drivers run different kernels for the two. */
async function outputsOn(runtime: Runtime, weights: Weights): Promise<Float32Array[]> {
  const network = await Network.create(CHECK_MODEL, weights, runtime);
  try {
    const tree = new TokenTree(Infinity);
    const branch = tree.open(integers(1, 40));
    const [prompt] = await network.step(tree.pack(Infinity).step);
    tree.extend(branch, [7]);
    const [next] = await network.step(tree.pack(Infinity).step);
    return [prompt.activations, next.activations, ...(await network.logits([prompt.final, next.final]))];
  } finally {
    await network.release();
  }
}
