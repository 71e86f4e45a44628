import type { DecodeRequest } from '../engine/decoding/decoder';
import type { Item } from '../tasks/premise-selection/generator';
import { PREMISE_SEPARATOR, renderPrompt } from '../tasks/premise-selection/prompt';
import type { Experiment } from './schema';

type AnswerSettings = Pick<Experiment, 'layout' | 'instructions' | 'answerMode' | 'maxTokens'>;

/** A premise takes about 7 tokens, so this leaves room for numbering and a few premises too many. */
const TOKENS_PER_PREMISE = 12;
const SPARE_TOKENS = 32;

export function decodeRequest(item: Item, settings: AnswerSettings): DecodeRequest {
  const { stops, endings, ...prompt } = renderPrompt(item, settings);
  const roomy = SPARE_TOKENS + TOKENS_PER_PREMISE * item.premises.length;
  if (settings.answerMode === 'free') {
    return { id: item.id, prompt, stops, maxTokens: settings.maxTokens === 'auto' ? roomy : settings.maxTokens };
  }
  const grammar = { options: item.knowledgeBase, opening: ' ', separator: PREMISE_SEPARATOR, endings };
  return { id: item.id, prompt, grammar, maxTokens: roomy };
}
