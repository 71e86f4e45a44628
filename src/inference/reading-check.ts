import { NotFinite, type Network } from '../model/network';
import { UnknownWord, type Tokenizer } from '../model/tokenizer';
import { integers, sum } from '../stats/series';
import type { ModelLimits } from './job';
import { TokenTree } from './token-tree';

/** Its ending repeats its start. With its heads' rows in the wrong order, a model still reads prose, but cannot copy. */
const ECHO = ' on the far side of the lake is for sale';
const SENTENCE = `She said, "The old grey boat${ECHO}," and since he had not heard, she said again, "The old grey boat${ECHO}`;

/** In bits a character, which compare across tokenizers. */
interface Surprise {
  sentence: number;
  echo: number;
}

/** docs/running.md has what sound and broken models score. */
const NOISE: Surprise = { sentence: 1.6, echo: 0.7 };
const UNREADABLE: Surprise = { sentence: Infinity, echo: Infinity };

/** Gives the log-probability of each token after the first. */
type Reader = (tokens: number[]) => Promise<number[]>;

export function readerOf(network: Network): Reader {
  return async (tokens) => {
    const tree = new TokenTree(network.architecture);
    tree.replay(tokens.slice(0, -1), integers(0, tokens.length - 2), []);
    const logProbabilities: number[] = [];
    while (tree.pending > 0) {
      const { step, readers } = tree.pack(network.device.limits.stepTokens);
      await network.step(step);
      const questions = readers.map(({ position }, read) => ({ read, token: tokens[position + 1] }));
      logProbabilities.push(...(await network.predict(questions)).map(({ logProbability }) => logProbability));
    }
    return logProbabilities;
  };
}

export async function surprise(
  read: Reader,
  tokenizer: Tokenizer,
  { context, vocabulary }: ModelLimits,
): Promise<Surprise> {
  const lead = tokenizer.encodePrompt({ text: SENTENCE.slice(0, -ECHO.length) }).tokens;
  const tokens = tokenizer.encodePrompt({ text: SENTENCE }).tokens;
  if (tokens.length < 2 || tokens.length > context || tokens.some((token) => !(token < vocabulary))) return UNREADABLE;
  const bits = (await read(tokens)).map((logProbability) => -logProbability / Math.LN2);
  return { sentence: sum(bits) / SENTENCE.length, echo: sum(bits.slice(lead.length - 1)) / ECHO.length };
}

/** A wrong tokenizer or a wrong layout of the weights gives no error, only nonsense. */
export async function readingWarnings(read: Reader, tokenizer: Tokenizer, limits: ModelLimits): Promise<string[]> {
  const { sentence, echo } = await surprise(read, tokenizer, limits).catch((error: unknown) => {
    if (error instanceof NotFinite || error instanceof UnknownWord) return UNREADABLE;
    throw error;
  });
  if (sentence <= NOISE.sentence && echo <= NOISE.echo) return [];
  const score = ` (${sentence.toFixed(1)} bits a character, where a working model needs about 1)`;
  const sign = sentence <= NOISE.sentence ? ' (it cannot repeat a phrase that it has just read)' : score;
  return [
    `This model reads plain English like noise${Number.isFinite(sentence) ? sign : ''}. Its tokenizer or weights may ` +
      'be damaged or misread, so do not trust its results, unless it was never meant to read English.',
  ];
}
