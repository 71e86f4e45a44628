/** A: all a are b. E: no a are b. I: some a are b. O: some a are not b. */
export type Form = 'A' | 'E' | 'I' | 'O';

export interface Formula {
  form: Form;
  subject: string;
  predicate: string;
}

/** Text in the shape of a formula. "all a are not b" has the shape, but is no formula. */
export interface Statement {
  text: string;
  terms: [string, string];
  form: Form | undefined;
}

const WORDING: Record<Form, [string, string]> = {
  A: ['all', 'are'],
  E: ['no', 'are'],
  I: ['some', 'are'],
  O: ['some', 'are not'],
};
const FORM_OF_WORDING = new Map(Object.entries(WORDING).map(([form, words]) => [words.join(' '), form as Form]));

const TERM = String.raw`[\p{L}\p{N}]+(?:_[\p{L}\p{N}]+)*`;
const STATEMENT = new RegExp(String.raw`(?<!\p{L})(not all|all|no|some) (${TERM}) (are not|are) (${TERM})`, 'gu');

export function formula(form: Form, subject: string, predicate: string): Formula {
  return { form, subject, predicate };
}

export function formulaText({ form, subject, predicate }: Formula): string {
  const [quantifier, copula] = WORDING[form];
  return `${quantifier} ${subject} ${copula} ${predicate}`;
}

export function termsOf(formulas: readonly Formula[]): string[] {
  const terms = new Set<string>();
  for (const { subject, predicate } of formulas) terms.add(subject).add(predicate);
  return [...terms];
}

function normalise(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[*`"'“”‘’]/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Every statement in free text, in order, whatever stands between them. */
export function readStatements(text: string): Statement[] {
  return [...normalise(text).matchAll(STATEMENT)].map(([whole, quantifier, subject, copula, predicate]) => ({
    text: whole,
    terms: [subject, predicate],
    form: FORM_OF_WORDING.get(`${quantifier} ${copula}`),
  }));
}

/** Reads text that is one formula and nothing else. */
export function parseFormula(text: string): Formula {
  const statement = readStatements(text).at(0);
  if (!statement?.form || statement.text !== normalise(text).replace(/ ?\.$/, '')) {
    throw new Error(
      `${JSON.stringify(text.slice(0, 80))} is not a formula. ` +
        'Write "all a are b", "no a are b", "some a are b" or "some a are not b".',
    );
  }
  return formula(statement.form, ...statement.terms);
}

/** The one spelling of a formula, however it was typed. */
export function plainFormula(text: string): string {
  return formulaText(parseFormula(text));
}
