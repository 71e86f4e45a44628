import { groupBy } from '../../../stats/series';
import { messageOf } from '../../../text/errors';
import { counted } from '../../../text/units';
import { PRESET_IDS, PRESETS, type Cells, type NativeLayout, type Preset, type PresetId } from '../presets';
import { questionSet, type Question, type QuestionSet } from '../question-set';
import { repeatKey, withoutRepeats, withSharedAnswers } from '../repeats';
import { kindsOf, LIST_KINDS, type ListKind } from './answer-lists';
import { linesOf, listOf, textsOf } from './list-cell';
import { mappedReader, type ReadRow } from './mapped-reader';
import { ANSWER_KEYS, type AnswerKey } from './options';
import { CONFLICT_SHARE, unusedColumns } from './passages';
import type { Mapping } from './role-names';
import { guessMapping } from './roles';
import { columnKey, type Row, type Table } from './table';
import { warningsOf, type Warning } from './warnings';

/** How to read a table: in a preset's own layout, or by each column's role. */
export type Reading = PresetId | Mapping;

/** What a user may say about a file's answers. */
export interface AnswerOptions {
  /** How an answer names its option. Without it, that is guessed. */
  answerKey?: AnswerKey;
  /** What a list of answers is. Without it, that is guessed. */
  lists?: ListKind;
}

export interface ReadQuestions {
  /** One for each row that reads, repeats included. */
  questions: Question[];
  /** One for each row that was left out, such as "Line 7: It has no answer." */
  problems: string[];
  warnings: Warning[];
  /** What was decided in reading it. */
  notes: Warning[];
  /** As given or guessed, where there are lists. */
  listKinds: ListKind[];
  /** As given or guessed, where there are options. */
  answerKey?: AnswerKey;
}

const WORDING_ROWS = 20;

function layoutIn({ columns }: Table, { layouts }: Preset): NativeLayout | undefined {
  const keys = columns.map(columnKey);
  return layouts.find((layout) => layout.columns.every((column) => keys.includes(columnKey(column))));
}

export function fittingPresets(table: Table): PresetId[] {
  return PRESET_IDS.filter((id) => layoutIn(table, PRESETS[id]));
}

/** Anyone may call a file movies.csv. */
function isWordedAs(table: Table, id: PresetId, { wording }: NativeLayout): boolean {
  const { questions } = readQuestions({ ...table, rows: table.rows.slice(0, WORDING_ROWS) }, id);
  return !wording || 2 * questions.filter(({ question }) => wording.test(question)).length > questions.length;
}

/** A preset that the columns tell, or the file's name and wording, unless it would pass over the user's own columns. Else a mapping. */
export function guessReading(table: Table, fileName: string, { mapping } = guessMapping(table)): Reading {
  const extras = table.columns.filter((_, column) => !['', 'question', 'answers'].includes(mapping[column]));
  const told = PRESET_IDS.find((id) => {
    const layout = layoutIn(table, PRESETS[id]);
    if (!layout || mapping.includes('length')) return false;
    const readsAll = extras.every((extra) => layout.columns.map(columnKey).includes(columnKey(extra)));
    const isNamed = readsAll && PRESETS[id].fileName.test(fileName.toLowerCase());
    return layout.isTelling === true || (isNamed && isWordedAs(table, id, layout));
  });
  return told ?? mapping;
}

function presetReader(table: Table, preset: Preset): (row: Row) => ReadRow {
  const layout = layoutIn(table, preset);
  if (!layout) throw new Error(`${preset.name} needs the columns ${preset.layouts[0].columns.join(', ')}.`);
  const keys = table.columns.map(columnKey);
  const places = new Map(layout.columns.map((column) => [column, keys.indexOf(columnKey(column))]));
  return ({ cells }) => {
    const cell = (column: string) => cells[places.get(column) ?? -1];
    const named: Cells = {
      text: (column) => textsOf(cell(column)).join(' '),
      list: (column) => listOf(cell(column), column),
      lines: (column) => linesOf(cell(column)),
    };
    return { question: { ...layout.read(named), metric: 'contains' } };
  };
}

function tidied(read: Question): Question {
  if (!read.question.trim()) throw new Error('It has no question.');
  const answers = [...new Set(read.answers.filter(Boolean))];
  if (answers.length === 0) throw new Error('It has no answer.');
  const isFilled = (value: Question[keyof Question]) =>
    typeof value === 'boolean' ? value : typeof value === 'number' || value?.length;
  const fields = Object.entries({ ...read, answers }).filter(([, value]) => isFilled(value));
  return Object.fromEntries(fields) as unknown as Question;
}

/** Where one question has another answer for each type or length, the model must be told which is meant. */
function withTelling(questions: Question[], field: 'type' | 'length', name: string): Question[] {
  if (new Set(questions.map((asked) => asked[field])).size < 2) return questions;
  const depends = (copies: Question[]) =>
    copies.some((asked) => asked[field] !== copies[0][field] && !copies[0].answers.includes(asked.answers[0]));
  const dependent = [...groupBy(questions, repeatKey).values()].filter(depends).flat();
  if (dependent.length < CONFLICT_SHARE * questions.length) return questions;
  return questions.map((asked) => ({
    ...asked,
    context: [asked.context, asked[field] !== undefined && `${name}: ${asked[field]}`].filter(Boolean).join('\n'),
  }));
}

function placeOf({ unit }: Table, { place, part, sheet }: Row): string {
  const where = `${sheet ? `sheet "${sheet}", ` : ''}${unit} ${place}${part ? `, question ${part}` : ''}`;
  return where[0].toUpperCase() + where.slice(1);
}

/** Throws if the reading does not fit the table. */
export function readQuestions(table: Table, reading: Reading, given: AnswerOptions = {}): ReadQuestions {
  const mapping = typeof reading === 'string' ? undefined : reading;
  const { read, options } =
    typeof reading === 'string'
      ? { read: presetReader(table, PRESETS[reading]) }
      : mappedReader(table, reading, given.answerKey);
  const problems = new Map<Row, string>();
  const unlessBad = <T>(row: Row, readRow: () => T): T[] => {
    try {
      if (!row.problem) return [readRow()];
      problems.set(row, row.problem);
    } catch (error) {
      problems.set(row, messageOf(error));
    }
    return [];
  };
  const rows = table.rows.flatMap((row) => unlessBad(row, () => ({ row, ...read(row) })));

  const listed = rows.flatMap(({ row, question, list }) => (list ? [{ row, question, list }] : []));
  const kinds = given.lists ? listed.map(() => given.lists) : kindsOf(listed);
  const kindIn = new Map(listed.map(({ row }, place) => [row, kinds[place]]));
  const distinct = rows.flatMap(({ row, question, list }) => {
    const kind = kindIn.get(row) ?? given.lists;
    const answers = list && kind === 'answer' ? [list.text] : question.answers;
    return unlessBad(row, () => tidied({ ...question, answers, ...(kind === 'all' && { needsAll: true }) }));
  });
  const told = (['type', 'length'] as const).reduce(
    (all, field) => (mapping ? withTelling(all, field, table.columns[mapping.indexOf(field)]) : all),
    distinct,
  );
  const questions = mapping ? withSharedAnswers(told) : told;

  const warnings = warningsOf(questions, table);
  if (options?.rivals.length) {
    const others = options.rivals.map((rival) => ANSWER_KEYS[rival]).join(', or ');
    const text = `Each answer is taken to name an option by ${ANSWER_KEYS[options.key]}. It could also be ${others}.`;
    warnings.push({ text, setting: 'answerKey' });
  }
  const listKinds = [...new Set(listed.flatMap(({ row, list }) => (list.entries.length > 1 && kindIn.get(row)) || []))];
  const notes = mapping ? notesOn(table, mapping, questions, listKinds) : [];
  if (told !== distinct)
    notes.push({ text: 'One question has different answers by type or length, so the prompt tells which.' });
  return {
    questions,
    problems: table.rows.flatMap((row) =>
      problems.has(row) ? [`${placeOf(table, row)}: ${problems.get(row) ?? ''}`] : [],
    ),
    warnings,
    notes,
    listKinds,
    answerKey: options?.key,
  };
}

function notesOn(table: Table, mapping: Mapping, questions: Question[], listKinds: ListKind[]): Warning[] {
  const notes: Warning[] = [];
  const named = (columns: number[]) => columns.map((column) => `"${table.columns[column]}"`).join(', ');
  const unused = unusedColumns(table, mapping);
  const repeats = questions.length - withoutRepeats(questions).length;
  if (listKinds.length > 0)
    notes.push({
      text: `A list is read as ${listKinds.map((kind) => LIST_KINDS[kind]).join('; or, in other rows, as ')}.`,
      setting: 'lists',
    });
  if (unused.length > 0) notes.push({ text: `The model is not shown ${named(unused)}.`, setting: 'context' });
  if (repeats > 0)
    notes.push({
      text: `An earlier question comes again in ${counted(repeats, 'row')}. Each is asked once, and accepts all its answers.`,
    });
  if (table.leftOut?.length) notes.push({ text: `Left out: ${table.leftOut.join('; ')}.` });
  return notes;
}

/** `source` is the file's name, or for a download undefined. */
export function setOf(questions: Question[], reading: Reading, source?: string): QuestionSet {
  if (typeof reading !== 'string') {
    return questionSet(
      { name: source?.replace(/(?<=.)\.\w+$/, '') ?? '', origin: `From ${source ?? ''}.` },
      withoutRepeats(questions),
    );
  }
  const { name, credit, licence, labels, spellings }: Preset = PRESETS[reading];
  // A layout does not prove whose questions they are.
  const origin = `${source ? `From ${source}, in the layout of ${name}: ` : ''}${credit}. Licence: ${licence}.`;
  return questionSet({ name, origin, spellings, ...(labels && { labels }) }, questions);
}
