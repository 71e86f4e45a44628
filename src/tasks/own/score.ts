// formats/lm-eval/scorer.py has the same rules.
import * as z from 'zod';
import { sharedStart } from '../../stats/series';
import type { Alignment, Score } from '../grid-task';
import { scoreSymbols } from '../families/score';
import { numbersIn, statedNumber } from '../scoring/numbers';
import { statedPart } from '../scoring/stated';
import { narrowed } from '../scoring/words';
import { askedSchema } from './outline';
import { symbolsOf } from './symbols';

/** `isCased` says that capitals are part of the answer. */
export const answerKeySchema = askedSchema
  .omit({ labels: true })
  .extend({ isCased: z.boolean('must be true or false') });
type AnswerKey = z.infer<typeof answerKeySchema>;

/** With a leading zero it is a code, and not a number. */
const NUMBER = /^[$€£]?-?(0|[1-9]\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?%?$/;
const WRAPPING = /^[*`"'“”‘’ ]+|[*`"'“”‘’.! ]+$/g;

function tidied(text: string, isCased: boolean): string {
  const line = narrowed(text).replace(/\s+/g, ' ').trim();
  return isCased ? line : line.toLowerCase();
}

/** The ways to read a response as an answer, the plainest first. */
function readingsOf({ question, answer, options, isCased }: AnswerKey, response: string): string[] {
  const { text } = statedPart(response);
  const whole = tidied(text, isCased);
  const number = NUMBER.test(answer) && !/^[\d\s]*$/.test(text) ? statedNumber(text, question) : undefined;
  if (number) return number.isHedged ? [] : [number.value];
  const parts = [
    whole,
    /^.*(?: is|:| =) (.+)$/.exec(whole)?.[1],
    options && /^\(?([^.,:;!)]+)[.,:;!)]/.exec(whole)?.[1],
  ];
  return parts.flatMap((part) => (part ? [part, part.replace(WRAPPING, '')] : []));
}

/** A file's answers may have a full stop, which is no part of them. */
function formsOf(answer: string, isCased: boolean): string[] {
  const whole = tidied(answer, isCased);
  if (NUMBER.test(answer)) return [whole, ...numbersIn(answer).map(({ value }) => value)];
  return isCased ? [whole] : [whole, whole.replace(/([^ .])\.$/, '$1')];
}

function isRight(key: AnswerKey, response: string): boolean {
  const { answer, accepted = [], needed, isCased } = key;
  if (tidied(response, isCased) === tidied(answer, isCased)) return true;
  const spaced = (text: string) =>
    ` ${tidied(text, isCased)
      .replace(/[,;]|\.(?= |$)/g, ' ')
      .replace(/ +/g, ' ')
      .trim()} `;
  if (needed) return needed.every((own) => spaced(statedPart(response).text).includes(spaced(own)));
  const readings = readingsOf(key, response);
  return [answer, ...accepted].flatMap((own) => formsOf(own, isCased)).some((own) => readings.includes(own));
}

function symbolsBeside(key: AnswerKey, response: string): Record<'given' | 'gold', string[]> {
  const gold = tidied(key.answer, key.isCased);
  const said = isRight(key, response) ? gold : tidied(statedPart(response).text, key.isCased);
  const given = gold.includes(' ') ? said.split(' ').filter(Boolean) : Array.from(said.replaceAll(' ', ''));
  return { given, gold: symbolsOf(gold).map(({ text }) => text) };
}

export function ownAlignment(key: AnswerKey, response: string): Alignment {
  const { given, gold } = symbolsBeside(key, response);
  return { given: given.length, gold: gold.length, firstWrong: sharedStart(given, gold) };
}

export function ownScore(key: AnswerKey, response: string): Score {
  const { given, gold } = symbolsBeside(key, response);
  const [score, correct] = [scoreSymbols(given, gold), isRight(key, response)];
  // The right symbols with spaces among them are still not the answer.
  return correct || !score.correct ? score : { ...score, correct, errors: ['malformed'] };
}
