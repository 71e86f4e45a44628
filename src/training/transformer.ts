import { nn, numpy as np } from '@jax-js/jax';
import type { Architecture } from '../model/architecture';
import { alibiSlopes, rotates } from '../model/positions';
import { EMBEDDING, POSITION_EMBEDDING } from '../model/weights';

/** By name. jax-js frees an array at its last use, so every use but the last takes `.ref`. */
export type Arrays = Record<string, np.Array>;

/**
 * A vector of zeros that is added to the embeddings. Asking for its gradient makes jax-js store the embeddings'
 * gradient, where it would otherwise work it out again for each word of the vocabulary.
 */
export const EMBEDDING_OFFSET = 'embedding offset';

/** The cross-entropy of a Qwen2 model, on what `batchInputs` gives. */
export function lossOf(architecture: Architecture, weights: Arrays, inputs: Arrays): np.Array {
  const { width, heads, headWidth, encoding, normEpsilon } = architecture;
  const [rows, , columns] = inputs.mask.shape;
  const weight = (name: string) => weights[name].ref;
  const input = (name: string) => inputs[name].ref;

  const linear = (value: np.Array, name: string) => {
    const product = np.matmul(value, weight(`${name}.weight`).transpose());
    return `${name}.bias` in weights ? product.add(weight(`${name}.bias`)) : product;
  };
  const norm = (value: np.Array, name: string) => {
    const size = np.sqrt(np.square(value.ref).mean(-1, { keepdims: true }).add(normEpsilon));
    return value.mul(np.reciprocal(size)).mul(weight(`${name}.weight`));
  };
  const rotate = (value: np.Array) => {
    if (!rotates(encoding)) return value;
    const halvesSwapped = np.flip(value.ref.reshape([-1, heads, 2, headWidth / 2]), 2).reshape([-1, width]);
    return value.mul(input('cos')).add(halvesSwapped.mul(input('signedSin')));
  };
  const byHead = (value: np.Array) => value.reshape([rows, columns, heads, headWidth]).transpose([0, 2, 1, 3]);
  const scoreOffsets = () =>
    encoding === 'alibi' ? input('mask').mul(np.array(alibiSlopes(heads)).reshape([heads, 1, 1])) : input('mask');
  const attend = (value: np.Array, name: string) => {
    const queries = byHead(rotate(linear(value.ref, `${name}.q_proj`)).mul(headWidth ** -0.5));
    const keys = byHead(rotate(linear(value.ref, `${name}.k_proj`)));
    const values = byHead(linear(value, `${name}.v_proj`));
    const shares = nn.softmax(np.matmul(queries, keys.transpose([0, 1, 3, 2])).add(scoreOffsets()));
    return linear(np.matmul(shares, values).transpose([0, 2, 1, 3]).reshape([-1, width]), `${name}.o_proj`);
  };
  const feedForward = (value: np.Array, name: string) => {
    const gate = nn.silu(linear(value.ref, `${name}.gate_proj`));
    return linear(gate.mul(linear(value, `${name}.up_proj`)), `${name}.down_proj`);
  };

  let stream = np.matmul(input('tokens'), weight(EMBEDDING)).add(weight(EMBEDDING_OFFSET));
  if (encoding === 'learned') stream = stream.add(np.matmul(input('positions'), weight(POSITION_EMBEDDING)));
  for (let layer = 0; layer < architecture.layers; layer++) {
    const block = `model.layers.${layer}`;
    stream = stream.ref.add(attend(norm(stream, `${block}.input_layernorm`), `${block}.self_attn`));
    stream = stream.ref.add(feedForward(norm(stream, `${block}.post_attention_layernorm`), `${block}.mlp`));
  }
  const logits = np.matmul(norm(stream, 'model.norm'), weight(EMBEDDING).transpose());
  const loss = nn.logSoftmax(logits).mul(input('targets')).sum().neg();
  for (const array of [...Object.values(weights), ...Object.values(inputs)]) array.dispose();
  return loss;
}
