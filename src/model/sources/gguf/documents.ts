import * as z from 'zod';
import type { ModelDocuments } from '../../documents';
import type { GgufHeader } from './header';

const CONTROL = 3;
const USER_DEFINED = 4;
const UNUSED = 5;
const BYTE_LEVEL = { type: 'ByteLevel', add_prefix_space: false, trim_offsets: false };

interface Splitting {
  normalizer: object | null;
  pre_tokenizer: object;
  /** Llama 3 takes a word that its vocabulary has whole, and opens a text with its start token. */
  isLlama3?: boolean;
}

/** Qwen and Llama 3 differ in how many digits make a word. */
const wordsWith = (digits: string) => ({
  type: 'Sequence',
  pretokenizers: [
    {
      type: 'Split',
      behavior: 'Isolated',
      invert: false,
      pattern: {
        Regex: String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}${digits}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`,
      },
    },
    { ...BYTE_LEVEL, use_regex: false },
  ],
});
const QWEN: Splitting = { normalizer: { type: 'NFC' }, pre_tokenizer: wordsWith('') };
const LLAMA_3: Splitting = { normalizer: null, pre_tokenizer: wordsWith('{1,3}'), isLlama3: true };
/** Models also end at these, which only their generation configs say. */
const END_TEXTS = ['<|endoftext|>', '<|end_of_text|>', '<|eom_id|>', '<|eot_id|>'];

/** GGUF names a tokenizer's splitting rules, where tokenizer.json spells them out. */
const SPLITTING: Record<string, Splitting | undefined> = {
  qwen2: QWEN,
  'deepseek-r1-qwen': QWEN,
  'llama-bpe': LLAMA_3,
  llama3: LLAMA_3,
  'llama-v3': LLAMA_3,
  smollm: {
    normalizer: null,
    pre_tokenizer: {
      type: 'Sequence',
      pretokenizers: [
        { type: 'Digits', individual_digits: true },
        { ...BYTE_LEVEL, use_regex: true },
      ],
    },
  },
};

const vocabularySchema = z.object({
  pre: z.string().default('unnamed'),
  tokens: z.array(z.string()),
  token_type: z.array(z.int()),
  merges: z.array(z.string()).default([]),
  bos_token_id: z.int().optional(),
  eos_token_id: z.int().optional(),
  eot_token_id: z.int().optional(),
  add_bos_token: z.boolean().optional(),
});

function under(prefix: string, metadata: GgufHeader['metadata']): Record<string, unknown> {
  const entries = Object.entries(metadata).filter(([key]) => key.startsWith(prefix));
  return Object.fromEntries(
    entries.map(([key, value]) => [key.slice(prefix.length), typeof value === 'bigint' ? Number(value) : value]),
  );
}

/** The config that transformers would have for the model. */
export function configOf(
  { metadata, tensors }: GgufHeader,
  isTied: boolean,
  divisors?: number[],
): Record<string, unknown> {
  const family = metadata['general.architecture'];
  const model = under(`${String(family)}.`, metadata);
  const has = (name: string) => tensors.some((tensor) => tensor.name === name);
  const scaling = divisors ? 'stored' : model['rope.scaling.type'];
  return {
    model_type: family,
    hidden_size: model.embedding_length,
    intermediate_size: model.feed_forward_length,
    num_hidden_layers: model.block_count,
    num_attention_heads: model['attention.head_count'],
    num_key_value_heads: model['attention.head_count_kv'],
    head_dim: model['attention.key_length'],
    vocab_size: tensors.find(({ name }) => name === 'token_embd.weight')?.rows,
    max_position_embeddings: model.context_length,
    rms_norm_eps: model['attention.layer_norm_rms_epsilon'],
    rope_theta: model['rope.freq_base'],
    rope_scaling:
      scaling && scaling !== 'none'
        ? {
            rope_type: scaling,
            factor: model['rope.scaling.factor'],
            divisors,
            ...(scaling === 'yarn' && {
              original_max_position_embeddings: model['rope.scaling.original_context_length'],
            }),
          }
        : undefined,
    tie_word_embeddings: isTied,
    attention_bias: has('blk.0.attn_output.bias'),
    mlp_bias: has('blk.0.ffn_up.bias'),
  };
}

/** The tokenizer's files, as transformers would have them. */
export function tokenizerDocuments({ metadata }: GgufHeader): ModelDocuments {
  const parsed = vocabularySchema.safeParse(under('tokenizer.ggml.', metadata));
  if (!parsed.success)
    throw new Error(`Its GGUF file has a bad tokenizer.ggml.${parsed.error.issues[0].path.join('.')}.`);
  const { pre, tokens, token_type: types, merges, ...ids } = parsed.data;
  const splitting = Object.hasOwn(SPLITTING, pre) && SPLITTING[pre];
  if (!splitting) {
    throw new Error(
      `Its GGUF tokenizer is of the "${pre}" kind, and only Qwen's, Llama 3's and SmolLM's are read. Use the safetensors checkpoint.`,
    );
  }
  const entries = tokens.map((content, id) => ({ content, id, special: types[id] === CONTROL }));
  const isAdded = ({ id }: { id: number }) => types[id] === CONTROL || types[id] === USER_DEFINED;
  const vocab = Object.fromEntries(
    entries.filter(({ id }) => types[id] !== UNUSED).map(({ content, id }) => [content, id]),
  );
  const bos = ids.bos_token_id === undefined ? ids.bos_token_id : tokens[ids.bos_token_id];
  const eos = ids.eos_token_id === undefined ? ids.eos_token_id : tokens[ids.eos_token_id];
  const { isLlama3 = false, ...rules } = splitting;
  const opening = [{ SpecialToken: { id: bos, type_id: 0 } }, { Sequence: { id: 'A', type_id: 0 } }];
  const tokenizer = {
    ...rules,
    added_tokens: entries.filter(isAdded).map((entry) => ({ ...entry, normalized: false })),
    post_processor: bos && (ids.add_bos_token ?? isLlama3) ? { type: 'TemplateProcessing', single: opening } : null,
    decoder: BYTE_LEVEL,
    model: { type: 'BPE', vocab, merges, ignore_merges: isLlama3 },
  };
  const ends = [ids.eos_token_id, ids.eot_token_id, ...(pre === 'smollm' ? [] : END_TEXTS.map((text) => vocab[text]))];
  return {
    'tokenizer.json': JSON.stringify(tokenizer),
    'tokenizer_config.json': JSON.stringify({
      bos_token: bos,
      eos_token: eos,
      chat_template: metadata['tokenizer.chat_template'],
    }),
    'generation_config.json': JSON.stringify({ eos_token_id: ends.filter((id) => id !== undefined) }),
  };
}
