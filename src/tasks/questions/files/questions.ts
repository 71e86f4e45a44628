import { groupBy } from '../../../stats/series';
import { messageOf } from '../../../text/errors';
import { PRESET_IDS, PRESETS, type Cells, type NativeLayout, type Preset, type PresetId } from '../presets';
import { questionSet, type Question, type QuestionSet } from '../question-set';
import { listOf, textsOf } from './list-cell';
import { ANSWER_KEYS, optionReader, type AnswerKey } from './options';
import { guessMapping, type Mapping, type Role } from './roles';
import { columnKey, type Cell, type Row, type Table } from './table';
import { warningsOf, type Warning } from './warnings';
import { finalAnswer } from './worked-solution';

/** How to read a table: in a preset's own layout, or by each column's role. */
export type Reading = PresetId | Mapping;

/** What a user may say about a file's answers. */
export interface AnswerOptions {
  /** How an answer names its option. Without it, that is guessed. */
  answerKey?: AnswerKey;
  needsAll?: boolean;
}

export interface ReadQuestions {
  questions: Question[];
  /** One for each row that was left out, such as "Line 7: It has no answer." */
  problems: string[];
  warnings: Warning[];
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

/** A list's entries are lines, and the entries of an inner list are one line's sentences. */
function linesOf(cell: Cell | undefined): string {
  return (Array.isArray(cell) ? cell : [cell])
    .map((line) => textsOf(line).join(' '))
    .filter(Boolean)
    .join('\n');
}

function presetReader(table: Table, preset: Preset): (row: Row) => Question {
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
    return { ...layout.read(named), metric: 'contains' };
  };
}

function lengthOf(text: string): number | undefined {
  if (!text) return undefined;
  const length = Number(text.normalize('NFKC').replace(/,0{1,2}$/, ''));
  if (Number.isSafeInteger(length) && length >= 0) return length;
  throw new Error(`Its length is "${text}", and must be a whole number.`);
}

function mappedReader(table: Table, mapping: Mapping, { answerKey }: AnswerOptions) {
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
  const read = (row: Row): Question => {
    const { cells } = row;
    const text = (role: Role, joint = ' ') =>
      having(role)
        .map((column) => linesOf(cells[column]))
        .filter(Boolean)
        .join(joint);
    const length = lengthOf(text('length'));
    const typeKey = text('type').normalize('NFKC').toLowerCase().replace(/\.$/, '');
    const type = spelledTypes.get(typeKey) ?? text('type');
    spelledTypes.set(typeKey, type);
    return {
      question: text('question'),
      ...(options?.read(row, answersIn(row)) ?? { answers: answersIn(row) }),
      needsAll: /^true$/i.test(linesOf(cells[keys.indexOf('needsall')])),
      context: text('context', '\n'),
      wrongAnswers: listIn(row, 'wrongAnswers'),
      spans: listIn(row, 'spans'),
      group: text('group'),
      type,
      length,
      ...(linesOf(cells[keys.indexOf('metric')]) === 'contains' && { metric: 'contains' }),
    };
  };
  return { read, options };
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

/** Throws if the reading does not fit the table. */
export function readQuestions(table: Table, reading: Reading, given: AnswerOptions = {}): ReadQuestions {
  const { read, options } =
    typeof reading === 'string' ? { read: presetReader(table, PRESETS[reading]) } : mappedReader(table, reading, given);
  const unit = table.unit[0].toUpperCase() + table.unit.slice(1);
  const [questions, problems]: [Question[], string[]] = [[], []];
  for (const row of table.rows) {
    const refuse = (why: string) =>
      problems.push(`${unit} ${row.place}${row.part ? `, question ${row.part}` : ''}: ${why}`);
    try {
      if (row.problem) refuse(row.problem);
      else questions.push(tidied({ ...read(row), ...(given.needsAll && { needsAll: true }) }));
    } catch (error) {
      refuse(messageOf(error));
    }
  }
  const warnings = warningsOf(questions, table);
  if (options?.rivals.length) {
    const others = options.rivals.map((rival) => ANSWER_KEYS[rival]).join(', or ');
    const text = `Each answer is taken to name an option by ${ANSWER_KEYS[options.key]}. It could also be ${others}.`;
    warnings.push({ text, setting: 'answerKey' });
  }
  return { questions, problems, warnings, answerKey: options?.key };
}

/** `source` is the file's name, or for a download undefined. */
export function setOf(questions: Question[], reading: Reading, source?: string): QuestionSet {
  if (typeof reading !== 'string') {
    return questionSet({ name: source?.replace(/(?<=.)\.\w+$/, '') ?? '', origin: `From ${source ?? ''}.` }, questions);
  }
  const { name, credit, licence, labels, spellings }: Preset = PRESETS[reading];
  // A layout does not prove whose questions they are.
  const origin = `${source ? `From ${source}, in the layout of ${name}: ` : ''}${credit}. Licence: ${licence}.`;
  return questionSet({ name, origin, spellings, ...(labels && { labels }) }, questions);
}
