import { seededRandom } from '../../stats/random';
import { integers, relativeError } from '../../stats/series';
import { TokenTree } from '../decoding/token-tree';
import { readArchitecture } from '../model/architecture';
import { emptyMatrix, writeRows, type Bits } from '../model/matrix';
import { layoutOf, type Layout } from '../model/weights';
import type { Network } from '../network';
import { WasmNetwork } from '../wasm/wasm-network';

/** Small, but with Qwen's head width and enough rows to reach the kernels that a real model uses. */
const CHECK_MODEL = readArchitecture({
  model_type: 'qwen2',
  hidden_size: 256,
  intermediate_size: 384,
  num_hidden_layers: 1,
  num_attention_heads: 4,
  num_key_value_heads: 2,
  vocab_size: 1200,
  tie_word_embeddings: true,
});
/** So that the head is split, as Qwen's is. */
const BINDING_BYTES = 2 ** 17;
const TOLERANCE = 1e-3;

/** Runs a seeded model on the device and on WASM, which is tested against transformers, and throws if they differ. */
export async function checkDevice(
  open: (layout: Layout, maxBindingBytes: number) => Promise<Network>,
  bits: Bits,
): Promise<void> {
  const layout = layoutOf(CHECK_MODEL, bits);
  const expected = await outputsOn(new WasmNetwork(layout), layout);
  const actual = await outputsOn(await open(layout, BINDING_BYTES), layout);
  const error = Math.max(...expected.map((values, index) => relativeError(actual[index], values)));
  if (!(error <= TOLERANCE)) throw new Error(`its results are off by ${(100 * error).toPrecision(2)}%`);
}

async function putSeededWeights(network: Network, { shapes }: Layout): Promise<void> {
  const random = seededRandom('device check');
  for (const [name, shape] of shapes) {
    const matrix = emptyMatrix(shape);
    const centre = name.endsWith('norm.weight') ? 1 : 0;
    const values = Float32Array.from({ length: shape.rows * shape.columns }, () => centre + (random.float() - 0.5) / 4);
    writeRows(matrix, 0, values);
    await network.put(name, matrix);
  }
}

/** Two prompts that fork, a token for each, and then one alone: drivers run different kernels for the three. */
async function outputsOn(network: Network, layout: Layout): Promise<ArrayLike<number>[]> {
  const outputs: ArrayLike<number>[] = [];
  const tree = new TokenTree(Infinity);
  const advance = async () => {
    const { step } = tree.pack(Infinity);
    await network.step(step);
    const reads = [...step.reads.keys()];
    const predictions = await network.predict(reads.flatMap((read) => [{ read }, { read, token: 3 }]));
    outputs.push(
      ...(await network.activations(reads)),
      predictions.map(({ token }) => token),
      predictions.map(({ logProbability }) => logProbability),
    );
  };
  try {
    await putSeededWeights(network, layout);
    const [first, second] = [tree.open(integers(1, 50)), tree.open([...integers(1, 10), ...integers(70, 100)])];
    await advance();
    for (const branch of [first, second]) tree.extend(branch, [7]);
    await advance();
    tree.close(first);
    tree.extend(second, [8]);
    await advance();
    return outputs;
  } finally {
    await network.release();
  }
}
