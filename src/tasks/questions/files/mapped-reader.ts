// Reads a row by its columns' roles.
import { groupBy } from '../../../stats/series';
import type { Question } from '../question-set';
import { answerListIn, type AnswerList } from './answer-lists';
import { hasThreeDecimals, lengthIn } from './lengths';
import { linesOf, listOf } from './list-cell';
import { optionReader, type AnswerKey } from './options';
import type { Mapping, Role } from './role-names';
import { namedRole } from './roles';
import { columnKey, type Row, type Table } from './table';
import { finalAnswer } from './worked-solution';

export interface ReadRow {
  question: Question;
  /** Where its answers came from one cell's list, whose meaning the whole file settles. */
  list?: AnswerList;
}

function lengthOf(text: string, hasDecimals: boolean): number | undefined {
  if (!text) return undefined;
  const length = lengthIn(text, hasDecimals);
  if (length >= 0) return length;
  throw new Error(`Its length is "${text}", and must be a whole number.`);
}

function assertUndamaged(text: string): void {
  if (/^#(NAME\?|VALUE!|REF!|DIV\/0!|N\/A|NUM!|NULL!|SPILL!|ERROR!)$|^#{4,}$/.test(text))
    throw new Error(`It has ${text}, which is a spreadsheet’s error. Format that column as text, and type it again.`);
  if (/^-?\d[.,]\d{4,}E\+(1[1-9]|[2-9]\d)$/.test(text))
    throw new Error(
      `It has ${text}, a long number that a spreadsheet has rounded. Format that column as text, and type it again.`,
    );
}

export function mappedReader(table: Table, mapping: Mapping, answerKey?: AnswerKey) {
  const { columns } = table;
  for (const role of ['question', 'answers'] as const) {
    if (!mapping.includes(role)) throw new Error(`None of its columns (${columns.join(', ')}) is set as the ${role}.`);
  }
  /** "Easy" and "easy." are one type, spelled as it first was. */
  const spelledTypes = new Map<string, string>();
  const keys = columns.map(columnKey);
  // An instruction comes before its input, wherever its column is.
  const ordered = [...mapping.keys()].sort(
    (a, b) => Number(keys[b] === 'instruction') - Number(keys[a] === 'instruction'),
  );
  const byRole = groupBy(ordered, (column) => mapping[column]);
  const having = (role: Role) => byRole.get(role) ?? [];
  const listIn = ({ cells }: Row, role: Role) =>
    having(role).flatMap((column) => listOf(cells[column], columns[column]));
  const answersIn = (row: Row) => listIn(row, 'answers').map(finalAnswer);
  const options = mapping.includes('choices')
    ? optionReader(
        table,
        having('choices'),
        having('answers').map((column) => columns[column]),
        answersIn,
        answerKey,
      )
    : undefined;
  const textIn = ({ cells }: Row, role: Role) =>
    having(role)
      .map((column) => linesOf(cells[column]))
      .filter(Boolean)
      .join(' ');
  /** A bare value among several says nothing without its column's name. */
  const contextIn = ({ cells }: Row) =>
    having('context')
      .map((column) => {
        const text = linesOf(cells[column]);
        const isBare = having('context').length > 1 && !namedRole(columns[column]) && /^\S+( \S+){0,2}$/.test(text);
        return isBare ? `${columns[column]}: ${text}` : text;
      })
      .filter(Boolean)
      .join('\n');
  const lengths = table.rows.map((row) => textIn(row, 'length')).filter(Boolean);
  const hasDecimals = hasThreeDecimals(lengths, table.separator);

  const read = (row: Row): ReadRow => {
    const flag = (name: string) => linesOf(row.cells[keys.indexOf(name)]).toLowerCase();
    const typeKey = textIn(row, 'type').normalize('NFKC').toLowerCase().replace(/\.$/, '');
    const type = spelledTypes.get(typeKey) ?? textIn(row, 'type');
    spelledTypes.set(typeKey, type);
    const question: Question = {
      question: textIn(row, 'question'),
      ...(options?.read(row, answersIn(row)) ?? { answers: answersIn(row) }),
      needsAll: flag('needsall') === 'true',
      context: contextIn(row),
      wrongAnswers: listIn(row, 'wrongAnswers'),
      spans: listIn(row, 'spans'),
      group: textIn(row, 'group'),
      type,
      length: lengthOf(textIn(row, 'length'), hasDecimals),
      ...(flag('metric') === 'contains' && { metric: 'contains' }),
    };
    for (const text of [question.question, ...question.answers]) assertUndamaged(text);
    const [column, ...others] = having('answers');
    const isSettled = others.length > 0 || question.choices || question.metric || flag('needsall');
    return { question, list: isSettled ? undefined : answerListIn(row.cells[column], columns[column]) };
  };
  return { read, options };
}
