import type { DecodeRequest } from '../../inference/request';
import { seededRandom } from '../../stats/random';
import { TASKS, type AnyItem } from '../../tasks/registry';
import type { Experiment } from './schema';

type AnswerSettings = Pick<Experiment, 'task' | 'layout' | 'instructions' | 'answerMode' | 'choices' | 'maxTokens'>;

/** The gold response among its near misses. There are fewer than `choices` where the item has fewer answers. */
export function candidatesOf(item: AnyItem, { task, choices }: Pick<Experiment, 'task' | 'choices'>): string[] {
  const random = seededRandom(item.id, 'choices');
  return random.shuffled([TASKS[task].gold(item), ...TASKS[task].nearMisses(item, choices - 1, random)]);
}

/** Of a right answer by guessing. A free answer has one only where the answers are few. */
export function chanceIn(item: AnyItem, settings: Pick<Experiment, 'task' | 'answerMode' | 'choices'>) {
  const task = TASKS[settings.task];
  if (settings.answerMode === 'choice') return 1 / candidatesOf(item, settings).length;
  return settings.answerMode === 'constrained' ? task.chance(item) : task.freeChance(item);
}

export function decodeRequest(item: AnyItem, settings: AnswerSettings): DecodeRequest {
  const task = TASKS[settings.task];
  const { stops, endings, ...prompt } = task.prompt(item, settings);
  const request = { id: item.id, prompt, maxTokens: task.tokenLimit(item) };
  switch (settings.answerMode) {
    case 'free':
      return { ...request, stops, ...(settings.maxTokens !== 'auto' && { maxTokens: settings.maxTokens }) };
    case 'constrained':
      return { ...request, grammar: { lists: task.grammar(item), endings } };
    case 'choice':
      return { ...request, candidates: candidatesOf(item, settings), endings };
  }
}
