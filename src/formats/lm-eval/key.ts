import { FAMILIES, type AnyItem, type TaskName } from '../../tasks/registry';
import { SIDES } from '../../tasks/scoring/mentions';
import { NUMBER_WORDS, SCALED, SPELLED } from '../../tasks/scoring/numbers';
import { PATTERNS } from '../../tasks/scoring/patterns';

/** The Python scorer's source, with our patterns in it. JSON of texts and numbers is Python too. */
export function withPatterns(source: string): string {
  const patterns = { ...PATTERNS, spelled: SPELLED, scaled: SCALED, numberWords: NUMBER_WORDS, sides: SIDES };
  return source.replace('PATTERNS = {}', () => `PATTERNS = ${JSON.stringify(patterns, undefined, 4)}`);
}

/** What the Python scorer needs to know of an item. */
export function answerKey(item: AnyItem, task: TaskName): object {
  if ('hypothesis' in item) return { premises: item.premises };
  if (task === 'premise-selection') throw new Error('A premise item has no hypothesis.');
  const { answer, form } = FAMILIES[task].solve(item.question);
  return { answer, ...form, hasSteps: item.steps !== undefined, question: item.question };
}
