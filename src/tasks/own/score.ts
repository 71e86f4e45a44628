import { sharedStart } from '../../stats/series';
import { scoreSymbols } from '../families/score';
import type { Alignment, Score } from '../grid-task';
import { statedPart } from '../scoring/stated';
import { isRight, type AnswerKey } from '../scoring/verdict';
import { narrowed } from '../scoring/words';
import { symbolsOf } from './symbols';

function tidied(text: string, isCased: boolean): string {
  const line = narrowed(text).replace(/\s+/g, ' ').trim();
  return isCased ? line : line.toLowerCase();
}

function symbolsBeside({ answer, isCased }: AnswerKey, response: string, correct: boolean) {
  const gold = tidied(answer, isCased);
  const said = correct ? gold : tidied(statedPart(response, answer.includes('\n')).text, isCased);
  const given = gold.includes(' ') ? said.split(' ').filter(Boolean) : Array.from(said.replaceAll(' ', ''));
  return { given, gold: symbolsOf(gold).map(({ text }) => text) };
}

export function ownAlignment(key: AnswerKey, response: string): Alignment {
  const { given, gold } = symbolsBeside(key, response, isRight(key, response));
  return { given: given.length, gold: gold.length, firstWrong: sharedStart(given, gold) };
}

export function ownScore(key: AnswerKey, response: string): Score {
  const correct = isRight(key, response);
  const { given, gold } = symbolsBeside(key, response, correct);
  const score = scoreSymbols(given, gold);
  // The right symbols with other spaces among them are still not the answer.
  return correct || !score.correct ? score : { ...score, correct, errors: ['malformed'] };
}
