import { argMax, groupBy, mean } from '../../../stats/series';
import { LETTERS } from '../../scoring/verdict';
import { lengthIn } from './lengths';
import { textsOf } from './list-cell';
import { ID_NAME, withPassages } from './passages';
import { NAMES, ROLES, type Mapping, type Role } from './role-names';
import { columnKey, type Table } from './table';

/** A column that says which of a row's "answers" is right. */
const PICKS_ANSWER = /^(correct(answer|option|index)?|answer(key|idx|index)|label|answers(is)?correct)$/;
/** Further answers, beside the main column. */
const MORE_ANSWERS = /^(answers?\d+|(answer)?aliases|bestanswer)$/;
/** One of a run of columns that each hold an option, such as "B", "option_2" or "distractor3". */
const OPTION_COLUMN =
  /^(.*?(?:options?|choices?|endings?|answers?|alternative|distractor)|opt?|sol|ans|)([a-z]|\d\d?)$/;
const SAMPLE_ROWS = 200;
const RANKED = new Map(ROLES.map((role) => [role, NAMES[role].split(' ')]));

export function namedRole(column: string): Role | undefined {
  const key = columnKey(column);
  return MORE_ANSWERS.test(key) ? 'answers' : ROLES.find((role) => RANKED.get(role)?.includes(key));
}

const isMostly = (texts: string[], pattern: Pick<RegExp, 'test'>) =>
  2 * texts.filter((text) => pattern.test(text)).length > texts.length;

/** The last parts of a dotted name, longest first. */
const endingsOf = (column: string) => column.split('.').map((_, start, parts) => columnKey(parts.slice(start).join()));

/** The longest run of columns that are one name with A, B, C or with consecutive numbers. */
function optionColumns(keys: string[]): number[] {
  const marked = keys.flatMap((key, column) => {
    const [, stem, mark] = OPTION_COLUMN.exec(key) ?? [];
    return mark ? [{ column, stem, mark }] : [];
  });
  const runs = [...groupBy(marked, ({ stem }) => stem).values()].map((ofStem) => {
    const sorted = ofStem.toSorted((a, b) => a.mark.localeCompare(b.mark, 'en', { numeric: true }));
    const first = Number(sorted[0].mark === '1');
    const run = sorted.filter(({ mark }, place) =>
      [LETTERS[place]?.toLowerCase(), String(first + place)].includes(mark),
    );
    return run.length > 1 ? run.map(({ column }) => column) : [];
  });
  return runs.at(argMax(runs.map(({ length }) => length))) ?? [];
}

/** The roles that the columns' names tell. `samples` has each column's first texts. */
function namedMapping(columns: string[], samples: string[][]): Mapping {
  const keys = columns.map(columnKey);
  const mapping: Mapping = keys.map((key) => (MORE_ANSWERS.test(key) ? 'answers' : ''));
  const run = optionColumns(keys);
  const isKey = (column: number) =>
    !run.includes(column) && namedRole(keys[column]) === 'answers' && isMostly(samples[column], /^(\d\d?|[a-z])$/i);
  // "answer1" and "answer2" are further answers, and "1" and "2" anything, unless another column picks one.
  const isOptions = run.length > 0 && ((!mapping[run[0]] && /\D/.test(keys[run[0]])) || [...keys.keys()].some(isKey));
  for (const column of isOptions ? run : []) mapping[column] = 'choices';

  const isFree = (column: number) =>
    mapping[column] !== 'choices' && !/(choices|options)\.label$/i.test(columns[column]);
  const find = (role: Role, namesOf: (column: number) => string[]) => {
    const found = (RANKED.get(role) ?? []).flatMap((name) =>
      [...keys.keys()].filter((column) => isFree(column) && namesOf(column).includes(name)),
    );
    return found.find((column) => samples[column].length > 0) ?? found.at(0);
  };
  for (const role of ROLES.filter((wanted) => wanted !== 'choices' || !isOptions)) {
    const column = find(role, (column) => [keys[column]]);
    if (column === undefined) continue;
    const fits =
      role === 'length'
        ? isMostly(samples[column], { test: (text) => /^\d/.test(text) || lengthIn(text) >= 0 })
        : samples[column].length > 0;
    if (fits || role === 'question' || role === 'answers') mapping[column] = role;
  }
  // Rows may lie inside a wrapper, as in "doc.question".
  const isWrapped = !mapping.includes('question');
  for (const role of ['choices', 'question', 'answers', ...(isWrapped ? (['context'] as const) : [])] as const) {
    const column = mapping.includes(role)
      ? undefined
      : find(role, (column) => (mapping[column] ? [] : endingsOf(columns[column])));
    if (column !== undefined) mapping[column] = role;
  }
  const key = keys.findIndex((name, column) => !mapping[column] && name === 'key');
  if (key >= 0 && mapping.includes('choices') && !mapping.includes('answers')) mapping[key] = 'answers';
  const instruction = keys.indexOf('instruction');
  if (instruction >= 0) mapping[instruction] = 'question';
  return mapping;
}

/** Where every row has several "answers" and another column picks one, they are its options. */
function withPickedAnswers(mapping: Mapping, { columns, rows }: Table, samples: string[][]): Mapping {
  const keys = columns.map(columnKey);
  const listed = keys.findIndex((key) => /^answers(text)?$/.test(key));
  const isPick = (key: string, column: number) =>
    PICKS_ANSWER.test(key) && isMostly(samples[column], /^(\d\d?|[a-z]|(\b(true|false|0|1) ?){2,})$/i);
  const picking = keys.findIndex(isPick);
  if (listed < 0 || picking < 0 || mapping.includes('choices')) return mapping;
  if (!rows.slice(0, SAMPLE_ROWS).every(({ cells }) => textsOf(cells[listed]).length > 1)) return mapping;
  return mapping.map((role, column) => (column === listed ? 'choices' : column === picking ? 'answers' : role));
}

/** With no names: a question, its options, and last the letter or number of the right one. */
function letteredMapping(samples: string[][]): Mapping | undefined {
  const options = samples.length - 2;
  // After fewer columns, a number may be a length.
  const marks = LETTERS.slice(0, options).join('') + (options > 3 ? `0-${Math.min(options, 9)}` : '');
  if (options < 2 || !isMostly(samples[options + 1], new RegExp(`^[${marks}]$`, 'i'))) return undefined;
  return ['question', ...samples.slice(2).map(() => 'choices' as const), 'answers'];
}

/**
 * By the columns' names; and where those do not tell the question or the answer, by what they hold. Unless `isSure`,
 * the user should confirm it.
 */
export function guessMapping(table: Table): { mapping: Mapping; isSure: boolean } {
  const { columns, rows, header } = table;
  const keys = columns.map(columnKey);
  const samples = columns.map((_, column) =>
    rows
      .slice(0, SAMPLE_ROWS)
      .map(({ cells }) => textsOf(cells[column]).join(' '))
      .filter(Boolean),
  );
  const lettered = header === 0 ? letteredMapping(samples) : undefined;
  if (lettered) return { mapping: lettered, isSure: true };
  const mapping = withPickedAnswers(namedMapping(columns, samples), table, samples);
  const isQuestionNamed = mapping.includes('question');

  const isId = (column: number) => ID_NAME.test(columns[column]);
  const free = () =>
    [...columns.keys()].filter((column) => !mapping[column] && samples[column].length > 0 && !isId(column));
  /** Returns whether a name has settled the role. */
  const assign = (role: Role, word: string, scoreOf: (column: number) => number) => {
    const candidates = free();
    if (mapping.includes(role) || candidates.length === 0) return mapping.includes(role);
    const named = candidates.find((column) => keys[column].includes(word));
    mapping[named ?? candidates[argMax(candidates.map(scoreOf))]] = role;
    return named !== undefined;
  };
  const asks = (column: number) => isMostly(samples[column] ?? [], /[?？]$/);
  const size = (column: number) => mean(samples[column].map(({ length }) => length));
  const hasQuestion =
    assign('question', 'question', (column) => (asks(column) ? Infinity : size(column))) ||
    asks(mapping.indexOf('question'));
  // An answer most often stands just after its question.
  const nearness = (column: number) => 1 / (column - mapping.indexOf('question'));
  // Under a header that names its questions, an answer column would be named too.
  const isOnlyOther = !isQuestionNamed && free().length === 1;
  const hasAnswers = assign('answers', 'answer', nearness) || isOnlyOther;
  return { mapping: withPassages(table, mapping), isSure: hasQuestion && hasAnswers };
}
