// Finds the columns that a question cannot be answered without, whatever they are called.
import { groupBy, median } from '../../../stats/series';
import { textsOf } from './list-cell';
import type { Mapping } from './role-names';
import { columnKey, type Table } from './table';

const SAMPLE_ROWS = 2000;
/** With fewer, rows that differ only in their answers are taken for repeats. */
export const CONFLICT_SHARE = 0.2;
const SENTENCE_WORDS = 4;

export const ID_NAME = /(^|[^a-z])(id|idx|uid|uuid|index|no|nr)\W*$|^unnamed|^#$/i;
/** These may give a row's answer away, so they are shown only at the user's word. */
const ABOUT_THE_ANSWER =
  /answer|solution|target|label|output|gold|response|completion|predict|correct|explan|rationale|reason|proof|^cot|steps|hint/;
/** These usually speak of a row, and are no part of it. */
const ABOUT_THE_ROW =
  /support|note|comment|remark|source|author|annotat|writer|meta|url|link|date|sheet|split|subject|topic|domain|level|difficulty|score|title|licen[cs]e|translat|original|question./;
const PASSAGE_NAME =
  /^(inputs?|narrative|theory|facts|rules|premises?|hypothesis|background|scenario|situation|text|body|content|dialog(ue)?|passage\d*|paragraphs?|context\d*|documents?|story|article|evidence|haystack|system(prompt)?)$/;
const PASSAGE_ENDING = /(text|passage|story|document|paragraph)s?$/;

/** Those that have no role, and may matter. */
export function unusedColumns({ columns, rows }: Table, mapping: Mapping): number[] {
  const sample = rows.slice(0, SAMPLE_ROWS);
  return [...columns.keys()].filter(
    (column) =>
      !mapping[column] &&
      !ID_NAME.test(columns[column]) &&
      !/^(metric|needsall|sheetname)$/.test(columnKey(columns[column])) &&
      sample.some(({ cells }) => textsOf(cells[column]).length > 0),
  );
}

/**
 * An unused column is a context if its name says so, if it holds sentences and stands before the answer, or if it is
 * what tells apart rows that have one question and different answers.
 */
export function withPassages(table: Table, given: Mapping): Mapping {
  if (!given.includes('question') || !given.includes('answers')) return given;
  const mapping = [...given];
  const rows = table.rows.slice(0, SAMPLE_ROWS).map(({ cells }) => given.map((_, at) => textsOf(cells[at]).join(' ')));
  const textOf = (row: string[], ...roles: Mapping) => row.filter((_, at) => roles.includes(mapping[at])).join('\n');
  const isMostly = (test: (row: string[]) => boolean) => 2 * rows.filter(test).length > rows.length;
  const candidates = unusedColumns(table, given).filter((column) => {
    // Such as a column for fine-tuning, with the question and then its answer.
    const isSolved = (row: string[]) =>
      row[column].includes(textOf(row, 'question')) &&
      row[column].includes(textOf(row, 'answers'), row[column].lastIndexOf(textOf(row, 'question')));
    return !ABOUT_THE_ANSWER.test(columnKey(table.columns[column])) && !isMostly(isSolved);
  });

  const holdsSentences = (column: number) =>
    median(rows.flatMap((row) => (row[column] ? [row[column].split(/\s+/).length] : []))) >= SENTENCE_WORDS;
  const isAboutRow = (column: number) => ABOUT_THE_ROW.test(columnKey(table.columns[column]));

  for (const column of candidates) {
    const name = columnKey(table.columns[column]);
    const tellsAnswer =
      column < given.indexOf('question') && isMostly((row) => row[column].includes(textOf(row, 'answers')));
    const isPlaced = isAboutRow(column) ? tellsAnswer : column < given.indexOf('answers');
    const isPassage = PASSAGE_NAME.test(name) || (holdsSentences(column) && (isPlaced || PASSAGE_ENDING.test(name)));
    const repeatsPrompt = isMostly(
      (row) =>
        row[column] !== '' &&
        (row[column].includes(textOf(row, 'question')) || textOf(row, 'context', 'question').includes(row[column])),
    );
    if (isPassage && !repeatsPrompt) mapping[column] = 'context';
  }

  const conflicts = [
    ...groupBy(rows, (row) => textOf(row, 'context', 'question', 'choices', 'type', 'length')).values(),
  ].filter((same) => new Set(same.map((row) => textOf(row, 'answers'))).size > 1);
  if (conflicts.flat().length < CONFLICT_SHARE * rows.length) return mapping;
  const isRowNumber = (column: number) => rows.every((row, at) => Number(row[column]) - at === Number(rows[0][column]));
  for (const column of candidates.filter((other) => holdsSentences(other) || !isAboutRow(other)))
    if (!isRowNumber(column) && conflicts.some((same) => same.some((row) => row[column] !== same[0][column])))
      mapping[column] = 'context';
  return mapping;
}
