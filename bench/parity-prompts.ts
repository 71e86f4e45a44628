import type { PromptText } from '../src/model/tokenizer';
import { presetExperiment } from '../src/experiments/presets';
import { integers } from '../src/stats/series';
import { ItemGenerator } from '../src/tasks/premise-selection/generator';
import { renderPrompt } from '../src/tasks/premise-selection/prompt';

const QUESTIONS = [
  'Name three rivers in Europe.',
  'What is 17 times 23?',
  'Translate “naïve café” into 日本語 🙂',
  'Write a Python function that reverses a list.',
];
const OPENINGS = [
  'The capital of Australia is',
  'The capital of Australia is not Sydney, because',
  'def fibonacci(n):\n\tif n',
  '2, 3, 5, 7, 11,',
];

/** Twenty prompts: chat and plain, items and prose, with shared prefixes and one that begins another. */
export function parityPrompts(): PromptText[] {
  const generator = new ItemGenerator({ ...presetExperiment(), baseSize: 2 });
  const items = integers(0, 11).map((index) => {
    const item = generator.item({ type: 1 + (index % 7), length: 1 + (index % 4) }, index);
    const layout = index % 2 === 0 ? 'chat' : 'published';
    const { text, replyOpening } = renderPrompt(item, {
      layout,
      instructions: 'List the premises that prove the hypothesis.',
    });
    return { text, replyOpening };
  });
  return [...QUESTIONS.map((text) => ({ text, replyOpening: '' })), ...OPENINGS.map((text) => ({ text })), ...items];
}
