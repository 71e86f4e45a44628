// Training on a model's own answers, one length further each round. No gold answer of those lengths is ever read.
import { Decoder } from '../inference/decoder';
import type { Completion } from '../inference/request';
import type { Network } from '../model/network';
import type { Tokenizer } from '../model/tokenizer';
import { seededRandom } from '../stats/random';
import { groupBy, integers, sum } from '../stats/series';
import { longestOf } from '../tasks/grid';
import { exampleOf, type Example, type OwnAnswers } from './setup';
import type { Curriculum } from './curriculum';
import { trainedCells, type Recipe } from './recipe';

const QUESTIONS_A_ROUND = 1200;
/** Past its lengths a model mostly stops early, so only answers of the length at this quantile are kept. */
const LENGTH_QUANTILE = 0.9;
const SUREST_SHARE = 0.6;
/** Of a batch. The rest is of the seen lengths. */
const OWN_SHARE = 2 / 3;
const MOST_ANSWER_TOKENS = 128;

/** The first half of the steps is round 0, on the seen lengths alone. The rounds share the second. */
export function roundAt({ steps, rounds = 0 }: Recipe, step: number): number {
  return 2 * step < steps || rounds === 0 ? 0 : 1 + Math.floor(((2 * step - steps) * rounds) / steps);
}

export function trusted(answers: Completion[]): Completion[] {
  const whole = answers.filter(({ cutOff }) => !cutOff);
  const lengths = whole.map(({ tokens }) => tokens.length).sort((a, b) => a - b);
  const long = whole.filter(({ tokens }) => tokens.length === lengths[Math.floor(LENGTH_QUANTILE * lengths.length)]);
  const surprisal = ({ logProbabilities }: Completion) => -Math.min(...logProbabilities);
  long.sort((a, b) => surprisal(a) - surprisal(b) || a.id.localeCompare(b.id));
  return long.slice(0, Math.ceil(SUREST_SHARE * long.length));
}

export async function answerRound(
  { recipe, curriculum, round }: { recipe: Recipe; curriculum: Curriculum; round: number },
  network: Network,
  tokenizer: Tokenizer,
): Promise<Example[]> {
  const byType = [...groupBy(trainedCells(recipe), ({ type }) => type)];
  const examples: Example[] = [];
  for (const [type, seen] of byType) {
    const cell = { type, length: longestOf(seen) + round };
    const decoder = new Decoder(network, tokenizer, { captures: false });
    for (const index of integers(1, Math.ceil(QUESTIONS_A_ROUND / byType.length)))
      decoder.submit({
        id: String(index),
        prompt: { text: curriculum.question(cell, index) },
        maxTokens: MOST_ANSWER_TOKENS,
      });
    const answers: Completion[] = [];
    while (decoder.unfinished > 0) answers.push(...(await decoder.step()));
    for (const { prompt, tokens } of trusted(answers))
      examples.push(exampleOf(tokenizer.encodePrompt({ text: prompt }).tokens, tokens));
  }
  return examples;
}

/** Half of the model's own examples are of the newest round. */
export function mixedBatch({ seed }: Recipe, step: number, seen: Example[], rounds: OwnAnswers): Example[] {
  const pools = rounds.filter(({ length }) => length > 0);
  if (pools.length === 0) return seen;
  const random = seededRandom(seed, 'own answers', step);
  const batch = seen.slice(0, Math.ceil((1 - OWN_SHARE) * seen.length));
  for (let room = OWN_SHARE * sum(seen.map(({ tokens }) => tokens.length)); room > 0;) {
    const example = random.pick(random.float() < 0.5 ? pools[pools.length - 1] : random.pick(pools));
    batch.push(example);
    room -= example.tokens.length;
  }
  return batch;
}
