// A family's responses, symbol by symbol.
import { sharedStart } from '../../stats/series';
import type { Alignment, GridTask, Mark } from '../grid-task';
import type { SolvedQuestion } from './exercises';
import { ANSWER_CUE, type Family } from './family';
import { readAnswer, solveQuestion } from './score';

export const COMMON_LABELS: GridTask['labels'] = {
  next: { name: 'The next symbol', kind: 'class' },
  left: { name: 'Symbols left to write', kind: 'number' },
};

const wordsOf = (text = '') => text.split(/\s+/).filter(Boolean);

export function marksOf(family: Family, { question, steps }: SolvedQuestion): Mark[] {
  const { answer, form } = family.solve(question);
  const startsOf = (symbols: string[], gap: number, start: number) =>
    symbols.map(({ length }) => (start += length + gap) - length - gap);
  const starts = {
    steps: startsOf(wordsOf(steps), 1, 0),
    answer: startsOf(answer, form.separator.length, steps === undefined ? 0 : `${steps}${ANSWER_CUE} `.length),
  };
  const symbols = [...wordsOf(steps), ...answer];
  const places = [...starts.steps, ...starts.answer];
  return [
    ...(family.marks?.(question, starts) ?? []),
    ...places.flatMap((before, index) => [
      { label: 'next', value: symbols[index], before },
      { label: 'left', value: symbols.length - index, before },
    ]),
  ];
}

export function alignmentOf(family: Family, { question, steps }: SolvedQuestion, response: string): Alignment {
  const { answer, form } = solveQuestion(family, question);
  const hasSteps = steps !== undefined;
  const gold = [...wordsOf(steps), ...answer];
  const given = [
    ...(hasSteps ? wordsOf(response.split(ANSWER_CUE)[0]) : []),
    ...readAnswer(response, question, form, hasSteps),
  ];
  return { given: given.length, gold: gold.length, firstWrong: sharedStart(given, gold) };
}
