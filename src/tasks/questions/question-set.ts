import { seededRandom } from '../../stats/random';
import type { Metric } from '../scoring/verdict';

export interface Question {
  question: string;
  /** Any one of them makes a response right. */
  answers: string[];
  /** Only all of them together do. */
  needsAll?: boolean;
  /** The options that the prompt offers, in order. `answers` has the right one's text. */
  choices?: string[];
  context?: string;
  /** A response that names one of these first is wrong. */
  wrongAnswers?: string[];
  /** The question's entity and relation words, which attention knockout hides. */
  spans?: string[];
  group?: string;
  type?: string;
  length?: number;
  /** Without it, "whole". The public sets have "contains", their papers' rule. */
  metric?: Metric;
}

export interface QuestionSet {
  name: string;
  /** Where it came from, with its credit. */
  origin: string;
  questions: Question[];
  /** Where every answer is one of a few. */
  labels?: string[];
  /** Other spellings of a label that count as naming it. */
  spellings?: Record<string, string[]>;
}

/** The most questions of one set that a run asks. */
export const MAX_PER_SET = 5000;
export const MAX_LABELS = 10;
const MIN_ROWS_PER_LABEL = 4;

/** The set's fixed labels, if a few words answer all of its questions. */
function labelsOf(questions: readonly Question[]): string[] | undefined {
  const labels = new Set<string>();
  for (const { answers, choices } of questions) {
    if (choices || answers.length > 1 || !/\p{L}/u.test(answers[0])) return undefined;
    if (labels.add(answers[0].toLowerCase()).size > MAX_LABELS) return undefined;
  }
  return labels.size > 1 && questions.length >= MIN_ROWS_PER_LABEL * labels.size ? [...labels].sort() : undefined;
}

/** Of a large set it keeps a fixed sample, since files are often sorted. */
export function questionSet(about: Omit<QuestionSet, 'questions'>, questions: Question[]): QuestionSet {
  const kept =
    questions.length > MAX_PER_SET ? seededRandom('sample').shuffled(questions).slice(0, MAX_PER_SET) : questions;
  return { labels: labelsOf(questions), ...about, questions: kept };
}
