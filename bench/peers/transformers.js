// The stock text-generation pipeline, as its guide sets it up. It runs in the benchmark's page.
import { env, pipeline, StoppingCriteria } from './node_modules/@huggingface/transformers/dist/transformers.min.js';

let generator;

/** The files come from the browser's cache where an earlier load has left them. */
export async function load({ bits, backend, threads }) {
  Object.assign(env, { allowLocalModels: false, remoteHost: location.origin, remotePathTemplate: '{model}' });
  const runtime = new URL('node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.asyncify', location.href);
  Object.assign(env.backends.onnx.wasm, {
    numThreads: threads,
    wasmPaths: { mjs: `${runtime}.mjs`, wasm: `${runtime}.wasm` },
  });
  generator = await pipeline('text-generation', 'exports/onnx', { device: backend, dtype: `q${bits}` });
}

/** Ends each row at its own stop text or limit, and notes when the first token came. */
class Endings extends StoppingCriteria {
  constructor(items) {
    super();
    this.rows = items.map((item) => ({ item, tokens: [], text: '', hasEnded: false }));
    this.endTokens = [generator.model.generation_config?.eos_token_id ?? [], generator.tokenizer.eos_token_id].flat();
  }

  _call(sequences) {
    this.firstTokenAt ??= performance.now();
    return this.rows.map((row, index) => {
      if (row.hasEnded) return true;
      const token = Number(sequences[index].at(-1));
      row.tokens.push(token);
      row.text = generator.tokenizer.decode(row.tokens, {
        skip_special_tokens: true,
        clean_up_tokenization_spaces: false,
      });
      const { maxTokens, stops } = row.item;
      row.hasEnded =
        this.endTokens.includes(token) ||
        row.tokens.length >= maxTokens ||
        stops.some((stop) => row.text.includes(stop));
      return row.hasEnded;
    });
  }
}

/** All the items go in one call. */
export async function answer(items) {
  const endings = new Endings(items);
  const longest = Math.max(...items.map(({ maxTokens }) => maxTokens));
  const start = performance.now();
  await generator(
    items.map(({ prompt }) => prompt),
    {
      max_new_tokens: longest,
      ...(items[0].ignoresEnd && { min_new_tokens: longest }),
      do_sample: false,
      repetition_penalty: 1,
      stopping_criteria: endings,
    },
  );
  return {
    answers: endings.rows.map(({ text, tokens }) => ({ text, tokens: tokens.length })),
    promptShare: (endings.firstTokenAt - start) / (performance.now() - start),
  };
}
