import { basename } from 'node:path';
import { kindOf, LIST_KINDS } from '../tasks/questions/files/answer-lists';
import { withPassages } from '../tasks/questions/files/passages';
import { ANSWER_KEYS } from '../tasks/questions/files/options';
import { guessReading, readQuestions, type Reading } from '../tasks/questions/files/questions';
import { readTable } from '../tasks/questions/files/read-table';
import { ROLES, type Mapping, type Role } from '../tasks/questions/files/role-names';
import { guessMapping } from '../tasks/questions/files/roles';
import { columnKey, FILE_LIMITS, type Table } from '../tasks/questions/files/table';
import type { Warning } from '../tasks/questions/files/warnings';
import { PRESET_IDS, PRESETS } from '../tasks/questions/presets';
import type { Question } from '../tasks/questions/question-set';
import { counted } from '../text/units';
import { blameInput } from './errors';
import { printLine } from './print';
import { readBytes } from './read-input';
import { ownFormatOf } from '../formats/import';

export interface DatasetOptions extends Partial<Record<Role, string>> {
  preset?: string;
  skipBadRows?: boolean;
  encoding?: string;
  header?: string;
  answerKey?: string;
  lists?: string;
  needsAll?: boolean;
}

const ADVICE: Record<NonNullable<Warning['setting']>, string> = {
  encoding: '--encoding sets another encoding',
  answerKey: '--answer-key says which',
  lists: '--lists answer, aliases or all says which',
  context: '--context names the columns to show',
  answers: '--answers names another column',
  choices: '--choices names their columns',
};

function headerLine(given: string | undefined): number | undefined {
  if (given === undefined || /^[1-9]\d*$/.test(given)) return given ? Number(given) : undefined;
  if (given === 'none') return 0;
  throw new Error(`--header is "${given}", but must be a line's number, or none.`);
}

function keyIn<Key extends string>(
  known: Record<Key, string>,
  flag: string,
  given: string | undefined,
): Key | undefined {
  if (given === undefined || Object.hasOwn(known, given)) return given as Key | undefined;
  throw new Error(`${flag} is "${given}", but must be one of ${Object.keys(known).join(', ')}.`);
}

/** The guess, with each role that a flag names moved to the columns given. */
function readingFrom(table: Table, name: string, { preset, ...options }: DatasetOptions, roles: Role[]): Reading {
  if (preset !== undefined) {
    const id = PRESET_IDS.find((known) => known === preset);
    if (!id) throw new Error(`--preset is "${preset}", but must be one of ${PRESET_IDS.join(', ')}.`);
    if (roles.length > 0) throw new Error('A preset has its own columns. Give --preset or columns, not both.');
    return id;
  }
  const guess = guessMapping(table);
  if (roles.length === 0) {
    const reading = guessReading(table, name, guess);
    if (guess.isSure || typeof reading === 'string') return reading;
    throw new Error(
      `It is not clear which of its columns (${table.columns.join(', ')}) hold the question and the answer. ` +
        'Rename them so, or give --question and --answers to lengthwise dataset.',
    );
  }
  const mapping: Mapping = guess.mapping.map((role) => (role && roles.includes(role) ? '' : role));
  const keys = table.columns.map(columnKey);
  for (const role of roles) {
    for (const column of (options[role] ?? '').split(',').filter(columnKey)) {
      if (!keys.includes(columnKey(column))) {
        throw new Error(`It has no column "${column}". Its columns are ${table.columns.join(', ')}.`);
      }
      mapping[keys.indexOf(columnKey(column))] = role;
    }
  }
  return roles.includes('context') ? mapping : withPassages(table, mapping);
}

/** Notes on the reading go to standard error. */
export async function readQuestionFile(
  path: string,
  options: DatasetOptions = {},
): Promise<{ questions: Question[]; reading: Reading }> {
  const bytes = await readBytes(path, FILE_LIMITS.bytes);
  return blameInput(path === '-' ? 'standard input' : path, async () => {
    if (ownFormatOf(bytes))
      throw new Error('It is a file that Lengthwise saved, and no question file. lengthwise report reads it.');
    const table = await readTable(new Blob([bytes]), {
      encoding: options.encoding,
      header: headerLine(options.header),
    });
    const roles = ROLES.filter((role) => options[role] !== undefined);
    const reading = readingFrom(table, basename(path), options, roles);
    const { questions, problems, warnings, notes } = readQuestions(table, reading, {
      answerKey: keyIn(ANSWER_KEYS, '--answer-key', options.answerKey),
      lists: options.needsAll ? 'all' : keyIn(LIST_KINDS, '--lists', options.lists),
    });
    if (problems.length > 0 && (!options.skipBadRows || questions.length === 0)) {
      const more = problems.length > 1 ? ` ${counted(problems.length, 'row')} cannot be read.` : '';
      throw new Error(`${problems[0]}${more}`);
    }
    for (const problem of problems) console.error(`Left out. ${problem}`);
    const said = ({ text, setting }: Warning) =>
      `${basename(path)}: ${text}${setting ? ` With lengthwise dataset, ${ADVICE[setting]}.` : ''}`;
    for (const note of notes) console.error(said(note));
    for (const warning of warnings) console.error(`Warning: ${said(warning)}`);
    if (typeof reading === 'string') console.error(`Read ${basename(path)} as ${PRESETS[reading].name}.`);
    return { questions, reading };
  });
}

export async function printDataset(path: string, options: DatasetOptions): Promise<void> {
  for (const question of (await readQuestionFile(path, options)).questions) {
    // Read again, these answers would pass for one list.
    const isLikeAList = !question.choices && kindOf(question, { entries: question.answers, column: '' }) === 'answer';
    await printLine(isLikeAList ? { ...question, needsAll: question.needsAll ?? false } : question);
  }
}
