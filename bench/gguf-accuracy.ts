import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ROOT } from '../e2e/support/fixtures';
import { openModel } from '../e2e/support/node-engine';
import { readerOf, surprise } from '../src/inference/reading-check';
import { TokenTree } from '../src/inference/token-tree';
import { WORKLOADS } from '../src/jobs/timing/workloads';
import { argMax, integers, logSumExp, mean } from '../src/stats/series';
import { benchModel } from './model';
import { scratchFile } from './python';

const [CHUNKS, CHUNK_TOKENS] = [4, 256];
/** llama.cpp scores the second half of each chunk. */
const SCORED = integers(CHUNK_TOKENS / 2, CHUNK_TOKENS - 2);
/** Well under what any of these types costs by itself. */
const MOST_KL = 2e-3;

/** Log-probabilities, or logits, of tokens that matter, with -Infinity for the rest. */
type Rows = Float32Array[];

function llama(program: string, ...args: string[]): void {
  execFileSync(join(process.env.LLAMA_BIN ?? '', `llama-${program}`), args, { stdio: 'ignore' });
}

/** From the file that `llama-perplexity` saves: 16-bit steps, which end 16 nats under the likeliest token. */
function llamaRows(model: string, text: string): { tokens: number[]; rows: Rows } {
  const saved = scratchFile('logits.bin');
  const sizes = ['-c', CHUNK_TOKENS, '-b', CHUNK_TOKENS, '--chunks', CHUNKS].map(String);
  llama(
    'perplexity',
    '-m',
    model,
    '-f',
    text,
    ...sizes,
    '-fa',
    'off',
    '-ctk',
    'f32',
    '-ctv',
    'f32',
    '--save-all-logits',
    saved,
  );
  const { buffer } = Uint8Array.from(readFileSync(saved));
  const [, vocabulary] = new Int32Array(buffer, 8, 2);
  const tokens = new Int32Array(buffer, 20, CHUNKS * CHUNK_TOKENS);
  const rows = integers(0, CHUNKS * SCORED.length - 1).map((row) => {
    const start = 20 + tokens.byteLength + row * (8 + 4 * Math.ceil(vocabulary / 2));
    const [step] = new Float32Array(buffer, start, 1);
    return Float32Array.from(new Uint16Array(buffer, start + 8, vocabulary), (code) =>
      code ? step * code : -Infinity,
    );
  });
  return { tokens: [...tokens], rows };
}

/** Mean KL divergence in nats, over the tokens that both have, and how often the likeliest is the same. */
function compare(reference: Rows, other: Rows) {
  const divergences = reference.map((row, index) => {
    const known = [...row.keys()].filter((token) => row[token] > -Infinity && other[index][token] > -Infinity);
    const [p, q] = [row, other[index]].map((logits) => {
      const values = known.map((token) => logits[token]);
      const total = logSumExp(values);
      return values.map((value) => value - total);
    });
    return p.reduce((kl, own, place) => kl + Math.exp(own) * (own - q[place]), 0);
  });
  return {
    kl: mean(divergences),
    sameTop: mean(reference.map((row, at) => Number(argMax(row) === argMax(other[at])))),
  };
}

/**
 * Each quantized file against its own exact meaning: llama.cpp's expansion of it to floats, run by llama.cpp. The first
 * file is the unquantized conversion.
 */
export async function measureGguf([original, ...files]: string[]): Promise<void> {
  if (files.length === 0) throw new Error("Give llama.cpp's unquantized conversion of a model, and quantized ones.");
  const prompts = (await WORKLOADS.paper.requests(3)).map(({ prompt }) => prompt.text);
  const prose = [readFileSync(join(ROOT, 'LICENSE'), 'utf8'), ...prompts].join('\n');
  const text = scratchFile('text.txt', prose);
  const unquantized = llamaRows(original, text);
  for (const file of files) {
    const expanded = scratchFile('expanded.gguf');
    llama('quantize', '--allow-requantize', file, expanded, 'F32');
    const { tokens, rows: exact } = llamaRows(expanded, text);
    rmSync(expanded);
    const { network, tokenizer } = await openModel(await benchModel(file), 8);
    const ours = integers(0, CHUNKS - 1).flatMap((chunk) => {
      const tree = new TokenTree();
      tree.replay(tokens.slice(chunk * CHUNK_TOKENS, (chunk + 1) * CHUNK_TOKENS - 1), SCORED, []);
      void network.step(tree.pack(Infinity).step);
      return network.device.allLogits([...SCORED.keys()]).map((logits) => logits.slice());
    });
    const ownTokens = tokenizer.encodePrompt({ text: prose }).tokens;
    const found = {
      file: basename(file),
      sameTokens: tokens.every((token, place) => token === ownTokens[place]),
      ours: compare(exact, ours),
      llamaCpp: compare(exact, llamaRows(file, text).rows),
      fileAgainstOriginal: compare(unquantized.rows, exact),
      bitsACharacter: await surprise(readerOf(network), tokenizer, network.architecture),
    };
    console.log(JSON.stringify(found));
    if (!(found.ours.kl <= MOST_KL)) process.exitCode = 1;
  }
}
