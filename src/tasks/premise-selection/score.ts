import type { Score } from '../grid-task';
import { formulaText, parseFormula, plainFormula, readStatements, termsOf } from './formula';

export const ERRORS = {
  malformed: 'No formula can be read',
  'non-minimal': 'It holds the proof and more',
  'missing-a': 'An “all” premise of the proof is absent',
  'hallucinated-premise': 'It names a premise that is not in the base',
  'hallucinated-term': 'It names a term that is not in the base',
};
type ErrorLabel = keyof typeof ERRORS;
const ERROR_LABELS = Object.keys(ERRORS) as ErrorLabel[];

export interface AnswerKey {
  knowledgeBase: readonly string[];
  premises: readonly string[];
}

export interface PremiseComparison {
  /** Named, and in the gold set. */
  found: string[];
  /** In the gold set, and not named. */
  missed: string[];
  /** Named and in the base, but not in the gold set. */
  needless: string[];
  /** Named, and not in the base. */
  invented: string[];
  inventedTerms: string[];
}

/** A response may restate the query before it answers. */
const RESTATED_QUERY = /^[^:]{0,12}hypothesis\W*:[^:]{0,200}?premises\W*:/i;

export function comparePremises(key: AnswerKey, response: string): PremiseComparison {
  const base = key.knowledgeBase.map(parseFormula);
  const baseTexts = new Set(base.map(formulaText));
  const baseTerms = new Set(termsOf(base));
  const gold = new Set(key.premises.map(plainFormula));
  const statements = readStatements(response.split(/<STOP>/i)[0].replace(RESTATED_QUERY, ''));
  const named = [...new Set(statements.map(({ text }) => text))];
  return {
    found: named.filter((text) => gold.has(text)),
    missed: [...gold].filter((text) => !named.includes(text)),
    needless: named.filter((text) => !gold.has(text) && baseTexts.has(text)),
    invented: named.filter((text) => !gold.has(text) && !baseTexts.has(text)),
    inventedTerms: [...new Set(statements.flatMap(({ terms }) => terms))].filter((term) => !baseTerms.has(term)),
  };
}

export function scoreResponse(key: AnswerKey, response: string): Score {
  const { found, missed, needless, invented, inventedTerms } = comparePremises(key, response);
  const surplus = needless.length + invented.length;
  const namedCount = found.length + surplus;
  const goldCount = found.length + missed.length;
  const applies: Record<ErrorLabel, boolean> = {
    malformed: namedCount === 0,
    'non-minimal': missed.length === 0 && surplus > 0,
    'missing-a': missed.some((text) => text.startsWith('all ')),
    'hallucinated-premise': invented.length > 0,
    'hallucinated-term': inventedTerms.length > 0,
  };
  return {
    correct: missed.length === 0 && surplus === 0,
    errors: ERROR_LABELS.filter((label) => applies[label]),
    precision: namedCount === 0 ? 0 : found.length / namedCount,
    recall: found.length / goldCount,
    f1: (2 * found.length) / (namedCount + goldCount),
  };
}
