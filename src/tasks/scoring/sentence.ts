// Tells a sentence around an answer ("It is in the attic") from a longer answer ("attic window", "attic, shed").
import { PATTERNS, WORDS } from './patterns';
import { keysOf, surroundings, touches } from './phrases';
import { fits } from './stated';
import type { Span } from './words';

const REACH = 300;
const STEM = 4;

const { articles, prepositions, adverbs, leads, trails, joiners, retractions, others, asking, openers, conclusions } =
  WORDS;
const GLUE = [...articles, ...prepositions, ...adverbs, ...leads, ...trails, ...others];

/** A list has none of the words that make a clause. */
const isClause = (words: string[]) =>
  words.some((word) => GLUE.includes(word) && !articles.includes(word) && !/^[a-z]$/.test(word));

/** An answer in which every word counts, articles too: a row of letters or moves, or words that were given to arrange. */
export function isSequence(answer: string, question: string): boolean {
  if (fits(PATTERNS.formula, answer)) return false;
  const words = keysOf(answer);
  const areLetters = words.every((word) => /^[a-z]$|^-?\d/.test(word));
  if (areLetters || new Set(words).size < words.length) return true;
  if (words.length < 2 || question.includes('?')) return false;
  const given = new Set(keysOf(question));
  return words.every((word) => given.has(word));
}

/** Whether the words before an answer, in its clause, only lead up to it. */
function leadsUp(head: string[], isAsked: (word: string) => boolean): boolean {
  const isFiller = (word: string) => [...articles, ...prepositions, ...adverbs].includes(word);
  const rest = head.slice(0, head.findLastIndex((word) => !isFiller(word)) + 1);
  const [last = '', previous = ''] = rest.toReversed();
  if (rest.length === 0) return true;
  // "Bo's mother" is a mother, and "father's mother" is not.
  if (last === 's') return isAsked(previous) || GLUE.includes(previous);
  if (leads.includes(last)) return true;
  if (rest.length === 1 || joiners.includes(last)) return false;
  if (last === 'of') return isAsked(previous);
  const isVerb = isAsked(last) && ![...leads, ...articles].includes(previous);
  return isVerb || head.slice(rest.length).some((word) => prepositions.includes(word));
}

/** Whether the words after an answer only go on to speak of it. */
function trailsOff(head: string[], tail: string[], question: string[], isAsked: (word: string) => boolean): boolean {
  if (tail.every((word) => adverbs.includes(word)) || fits(PATTERNS.aside, tail.join(' '))) return true;
  if (trails.includes(tail[0])) return !fits(PATTERNS.denial, tail.join(' '));
  const repeatsQuestion = tail.every((word) => !joiners.includes(word) && (GLUE.includes(word) || isAsked(word)));
  if (!repeatsQuestion || articles.includes(tail[0])) return false;
  // "The mother of Bo", and "a positive review".
  if (head.length > 0) return tail[0] === 'of' || (articles.includes(head[head.length - 1]) && tail.length === 1);
  const followsWho = question.some(
    (word, place) => word === tail[0] && question.slice(Math.max(0, place - 2), place).some((w) => asking.includes(w)),
  );
  return followsWho || tail.some((word) => GLUE.includes(word));
}

/** Whether an earlier clause says the same of something else: "It is in the shed. It is in the attic." */
function hasRival(head: string[], earlier: string[][], answer: string[]): boolean {
  if (head.length < 2 || conclusions.includes(head[0])) return false;
  return earlier.some(
    (clause) =>
      clause.length > head.length &&
      head.every((word, place) => clause[place] === word) &&
      !answer.includes(clause[head.length]) &&
      clause[head.length] !== 'not',
  );
}

/** Whether nothing around a mention extends the answer, or offers another. */
export function isWholePhrase(text: string, span: Span, answer: string, question: string): boolean {
  const [lead, rest] = surroundings(text, span, REACH);
  const hasBrackets = /[()[\]{}]/.test(text.slice(span.start, span.end));
  if (touches(PATTERNS.joined, text, span)) return false;
  if (hasBrackets && (/[()[\]] ?$/.test(lead) || /^[()[\]]|^ [)\]]/.test(rest))) return false;

  const clauseBreak = new RegExp(PATTERNS.clauseBreak, 'i');
  const earlier = lead.split(clauseBreak).toReversed();
  const [headText, breakBefore = '', previousText = ''] = earlier;
  const [tailText, breakAfter = '', nextText = ''] = rest.replace(/^['’]s\b/, '').split(clauseBreak);
  const head = keysOf(headText);
  const previous = keysOf(previousText);
  const tail = keysOf(tailText);
  const next = keysOf(nextText);
  if (head.includes('or') || retractions.includes(next[0])) return false;
  const isSettled = conclusions.includes(previous[0]) && previous.length === 1;
  if (!isSettled && hasRival(head, earlier.slice(1).map(keysOf), keysOf(answer))) return false;
  if (tail.length === 0 && next.length > 0 && !isClause(next) && !/\n\s*\n/.test(breakAfter)) return false;
  if (previous.length > 0 && head.every((word) => [...articles, ...prepositions].includes(word))) {
    const isIntroduced =
      /[:=→>：]/.test(breakBefore) ||
      openers.includes(previous[0]) ||
      [...leads, ...adverbs, 'to'].includes(previous[previous.length - 1]);
    if (!isIntroduced && !(/[.!?\n]/.test(breakBefore) && isClause(previous))) return false;
  }

  if (isSequence(answer, question)) {
    const last = head.at(-1) ?? '';
    const isLed =
      head.length === 0 ||
      (last === 'to' && head.length > 2) ||
      (leads.includes(last) && (head.length > 1 || last.length > 1));
    return isLed && (tail.length === 0 || (tail.length > 1 && trailsOff(head, tail, [], () => false)));
  }
  const asked = keysOf(question);
  const stems = new Set(asked.map((word) => word.slice(0, STEM)));
  const answerWords = keysOf(answer);
  const isAsked = (word: string) => stems.has(word.slice(0, STEM)) && !answerWords.includes(word);
  return leadsUp(head, isAsked) && trailsOff(head, tail, asked, isAsked);
}
