// transformers.js as one operation: read these tokens after those, and give the logits of the next.
import {
  AutoModelForCausalLM,
  DynamicCache,
  env,
  GenerationConfig,
  LogitsProcessorList,
  LogLevel,
  ones,
  Tensor,
  type PreTrainedModel,
} from '@huggingface/transformers';
import type { OnnxModel } from '../../model/sources/onnx-export';
import type { CausalModel, Reading } from './serial-decoder';

/** The library takes a repository's name. Its requests end at the files that it is handed. */
const STAND_IN = 'lengthwise/model';
/** Every field is set, so none comes from the model's own configs: no penalty, and no forbidden token. */
const ONE_PLAIN_STEP = Object.assign(new GenerationConfig({} as never), { max_new_tokens: 1 });

/** The library frees a cache's tensors as it goes on from them, and here several answers go on from one. */
function lastingCache(before?: DynamicCache): DynamicCache {
  const cache = new DynamicCache(before);
  return Object.defineProperty(cache, 'update', { value: (entries: object) => Object.assign(cache, entries) });
}

interface CachedReading extends Reading {
  cache: DynamicCache;
}

export const supportsFamily = (family: string) => AutoModelForCausalLM.supports(family);

/** `contents` is emptied as the runtime takes each file, so that none is held twice. */
export async function openCausalModel(
  { type, subfolder, dataFiles }: OnnxModel,
  contents: Map<string, Uint8Array<ArrayBuffer>>,
  device: 'wasm' | 'webgpu',
): Promise<CausalModel<CachedReading>> {
  Object.assign(env, { allowLocalModels: false, useBrowserCache: false, useWasmCache: false });
  env.logLevel = LogLevel.NONE;
  env.fetch = (url: string | URL) => {
    const file = String(url).replace(/^.*\/resolve\/main\/+/, '');
    const bytes = contents.get(file);
    if (file.includes('.onnx')) contents.delete(file);
    return Promise.resolve(new Response(bytes, { status: bytes ? 200 : 404 }));
  };
  const options = { device, dtype: type, subfolder, use_external_data_format: dataFiles };
  const model = await AutoModelForCausalLM.from_pretrained(STAND_IN, options);
  const graphs = Object.values(model.sessions as Record<string, { inputNames: string[] }>);
  const inputs = graphs.flatMap(({ inputNames }) => inputNames);
  if (!inputs.some((name) => name.startsWith('past')))
    throw new Error('It was exported with no cache. Export it again, as text-generation-with-past.');
  return {
    // The cached branch of an older, merged export was traced on one token, and masks nothing.
    readsSeveralAfterCache: !inputs.includes('use_cache_branch'),
    read: (tokens, before) => readAfter(model, tokens, before),
  };
}

/** Through `generate`, which knows each family's positions and kinds of state. */
async function readAfter(model: PreTrainedModel, added: number[], before?: CachedReading): Promise<CachedReading> {
  const tokens = [...(before?.tokens ?? []), ...added];
  const cache = lastingCache(before?.cache);
  let logits = new Float32Array();
  const processors = new LogitsProcessorList();
  processors.push(((_: unknown, scores: Tensor) => {
    logits = (scores.data as Float32Array).slice();
    return scores;
  }) as never);
  await model.generate({
    input_ids: new Tensor('int64', BigInt64Array.from(tokens, BigInt), [1, tokens.length]),
    attention_mask: ones([1, tokens.length]),
    past_key_values: cache,
    generation_config: ONE_PLAIN_STEP,
    logits_processor: processors,
  });
  return { tokens, logits, cache, free: () => void cache.dispose() };
}
