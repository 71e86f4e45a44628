import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { fixture, sharedData } from '../../../../e2e/support/fixtures';
import { PRESETS } from '../presets';
import { guessReading, readQuestions, setOf } from './questions';
import { readTable } from './read-table';

async function read(content, name = 'file') {
  const table = await readTable(new Blob([content]));
  const reading = guessReading(table, name);
  return { ...readQuestions(table, reading), reading };
}
const pairs = async (content) => {
  const { questions, problems } = await read(content);
  return [...questions.map(({ question, answers }) => [question, ...answers]), ...problems];
};

const CLEAN = [
  ['Who’s agent 007, really?', 'Bond'],
  ['Café ou thé ?', 'thé'],
];
const CSV = 'question,answer\n"Who’s agent 007, really?",Bond\nCafé ou thé ?,thé\n';
const records = CLEAN.map(([question, answer]) => ({ question, answer }));
const joined = (separator, header = ['question', 'answer']) =>
  [header, ...CLEAN].map((row) => row.join(separator)).join('\n');

test.each(
  Object.entries({
    csv: CSV,
    tabs: joined('\t'),
    semicolons: `sep=;\n${joined(';')}`,
    bars: joined(' | '),
    'a byte-order mark and CRLF': `\uFEFF${CSV.replaceAll('\n', '\r\n')}`,
    'CR alone': CSV.replaceAll('\n', '\r'),
    'UTF-16': Buffer.from(`\uFEFF${joined('\t')}`, 'utf16le'),
    'Windows-1252': Buffer.from(CSV.replace('’', '\x92'), 'latin1'),
    'a header in capitals': joined(';', [' QUESTION ', 'Correct Answer']),
    'title and blank rows': `Quiz, spring term\nBy the class,\n\n,\n${CSV.replace('Bond\n', 'Bond\n,\n\n')}\n,,\n`,
    'two files joined': `question;answer\n${CLEAN[0].join(';')}\n\uFEFFquestion;answer\n${CLEAN[1].join(';')}`,
    'no header': CSV.slice(CSV.indexOf('\n')),
    'unknown names': `nr;vraag;oplossing\n${CLEAN.map((row, index) => [index, ...row].join(';')).join('\n')}`,
    'JSON Lines': records.map((record) => JSON.stringify(record)).join('\n\n'),
    'JSON under a comment, in a fence': `\`\`\`json\n// Mine\n${JSON.stringify(records)}\n\`\`\`\n`,
    'a JSON list': JSON.stringify(records, null, 2),
    'a list inside an object': JSON.stringify({ version: 1, Data: records }),
    'pandas’ columns': JSON.stringify({
      question: { 0: CLEAN[0][0], 1: CLEAN[1][0] },
      answer: { 0: 'Bond', 1: 'thé' },
    }),
    'pandas’ split': JSON.stringify({ columns: ['question', 'answer'], index: [0, 1], data: CLEAN }),
    'keys whose case varies': JSON.stringify([records[0], { Question: CLEAN[1][0], ANSWER: 'thé' }]),
  }),
)('reads like a clean file: %s', async (_, content) => {
  expect(await pairs(content)).toEqual(CLEAN);
});

test.each([
  ['007', ['007']],
  ['1e3', ['1e3']],
  ['None', ['None']],
  ['NA', ['NA']],
  ['null', ['null']],
  ['TRUE', ['TRUE']],
  ['=1+1', ['=1+1']],
  ['[21.0]', ['21.0']],
  ['["a, b", "c"]', ['a, b', 'c']],
  [String.raw`['O\'Neil', "d'Arc", 'caf\xe9', 7, None, 'None']`, ["O'Neil", "d'Arc", 'café', '7', 'None']],
  ["['one' 'two']", ['one', 'two']],
  ["('one',)", ['one']],
  ['[Paris, Lutetia]', ['Paris', 'Lutetia']],
  ['[citation needed]', ['[citation needed]']],
  ['[0, 1)', ['[0, 1)']],
])('the answer cell %s', async (cell, answers) => {
  expect(
    await pairs(
      Papa.unparse([
        ['question', 'answer'],
        ['Why?', cell],
      ]),
    ),
  ).toEqual([['Why?', ...answers]]);
});

test('JSON’s numbers keep their spelling', async () => {
  const answers = ['21.0', '1e3', '12345678901234567890', 'true', '[1, "2"]', 'NaN'];
  expect(await pairs(answers.map((answer, n) => `{"question": "${n} \\" 2", "answer": ${answer}}`).join('\n'))).toEqual(
    [...answers.slice(0, 4).map((answer, n) => [`${n} " 2`, answer]), ['4 " 2', '[1, 2]'], 'Line 6: It has no answer.'],
  );
});

test('any text comes back from CSV and JSON as it went in', async () => {
  const text = fc
    .string({ unit: fc.constantFrom(...'ab1 ,;|"\'\t\n\\é東'), minLength: 1 })
    .map((inner) => `x${inner}x`);
  const survives = async (given, delimiter) => {
    const rows = given.map(([question, answer], place) => [`${place}${question}`, answer]);
    expect(await pairs(Papa.unparse([['question', 'answer'], ...rows], { delimiter }))).toEqual(rows);
    expect(await pairs(JSON.stringify(rows.map(([question, answer]) => ({ question, answer }))))).toEqual(rows);
  };
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(text, text), { minLength: 1 }), fc.constantFrom(...',;\t|'), survives),
    { seed: 1 },
  );
});

test('a bad row is named by its line, and the others are read', async () => {
  const lines = [
    'Title',
    'question,answer,length',
    '"Two\nlines?",a,1',
    'No answer?,,2',
    ',b,2',
    'Oh, a comma?,c,3',
    'Long?,d,long',
    `List?,"['a', 'b",1`,
    'Fine?,e,2.0',
    '"Open?,f,1',
    'Lost?,g,1',
  ];
  expect(await pairs(lines.join('\n'))).toEqual([
    ['Two\nlines?', 'a'],
    ['Fine?', 'e'],
    'Line 5: It has no answer.',
    'Line 6: It has no question.',
    expect.stringMatching(/^Line 7: It has 4 cells, and the header 3. Put quotes/),
    'Line 8: Its length is "long", and must be a whole number.',
    expect.stringMatching(/^Line 9: Its "answer" starts as a list/),
    expect.stringMatching(/^Line 11: A quote is not closed.* up to 12\.$/),
  ]);
  expect(await pairs('{"question": "A?", "answer": "a"}\n{"question": "B?", \n7')).toEqual([
    ['A?', 'a'],
    expect.stringMatching(/^Line 2: It is not valid JSON/),
    expect.stringMatching(/^Line 3: It is not an object/),
  ]);
});

test('quotes in a tab-separated file may be plain text', async () => {
  expect(await pairs('question\tanswer\n"Hamlet" is by whom?\tShakespeare\nWhy?\tSo')).toEqual([
    ['"Hamlet" is by whom?', 'Shakespeare'],
    ['Why?', 'So'],
  ]);
});

test('every role is guessed from its name, and a few repeated answers are labels', async () => {
  const rows = Array.from(
    { length: 8 },
    (_, row) => `${row},Text.,Is it ${row}?,${row % 2 ? 'Yes' : 'no'},maybe,it,g,${row ? 'easy.' : 'Easy'},${row}`,
  );
  const { questions, reading } = await read(
    ['id,Passage,Query,Label,Distractor,Span,Group,Category,Hops', ...rows].join('\n'),
  );
  expect(questions[0]).toEqual({
    context: 'Text.',
    question: 'Is it 0?',
    answers: ['no'],
    wrongAnswers: ['maybe'],
    spans: ['it'],
    group: 'g',
    type: 'Easy',
    length: 0,
  });
  expect(new Set(questions.map(({ type }) => type)).size).toBe(1);
  expect(setOf(questions, reading, 'my.quiz.csv')).toMatchObject({ name: 'my.quiz', labels: ['no', 'yes'] });
});

test.each([
  ['', 'It is empty'],
  ['question,answer\n', 'no rows'],
  ['just a line\nand another', 'needs a column of questions and one of answers'],
  ['[\n{"question": "A?",\n"answer" "a"}]', 'not valid JSON at line 3'],
  ['PK\x03\x04', 'Save the sheet as CSV'],
  ['<!DOCTYPE html>', 'a web page'],
  ['PAR1 and no more', 'damaged or unfinished Parquet'],
  ['ab\0cd', 'not text'],
])('%j is refused: %s', async (content, reason) => {
  await expect(read(content)).rejects.toThrow(reason);
});

test('past its limits a file is refused, by its size before a byte is read', async () => {
  await expect(readTable({ size: 200e6 + 1 })).rejects.toThrow('larger than 200 MB');
  for (const content of [
    `q,a\n${'x,y\n'.repeat(1e6 + 1)}`,
    '{}\n'.repeat(1e6 + 1),
    readFileSync(fixture('questions/many-zstd.parquet')),
  ])
    await expect(read(content)).rejects.toThrow('over a million rows');
});

test.each([
  [
    'lists-snappy',
    [
      ['Who is agent 007?', 'Bond', '007'],
      ['Café ou thé ?', 'None'],
    ],
  ],
  ['nested-zstd', [['Who is agent 007?', 'Bond'], 'Row 2: It has no answer.']],
  [
    'numbers-gzip',
    [
      ['Who is agent 007?', '0.1'],
      ['Café ou thé ?', '21'],
    ],
  ],
])('Parquet from pyarrow: %s', async (name, expected) => {
  expect(await pairs(readFileSync(fixture(`questions/${name}.parquet`)))).toEqual(expected);
});

describe.skipIf(!sharedData('qa'))('the files of Orgad et al. (skipped where LENGTHWISE_DATA has no qa folder)', () => {
  test.each(['math', 'movies', 'nli', 'winobias', 'winogrande'])('%s.csv reads whole, as its preset', async (id) => {
    const content = readFileSync(sharedData(`qa/${id}.csv`));
    const { questions, problems, reading } = await read(content, `${id}.csv`);
    expect([questions.length, problems, setOf(questions, reading, '').name]).toEqual([600, [], PRESETS[id].name]);
    const renamed = await read(content);
    expect(renamed.questions.map(({ question, answers }) => [question, answers[0]])).toEqual(
      questions.map(({ question, answers }) => [question, answers[0]]),
    );
  });
});
