// Files that could be misread in silence.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { writeOds, writeXlsx } from 'hucre';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { fixture } from '../../../../e2e/support/fixtures';
import { integers } from '../../../stats/series';
import { bandsOf } from '../../own/bands';
import { taskOfQuestions } from '../../own/from-questions';
import { ownScore } from '../../own/score';
import { addOwnTask, TASKS } from '../../registry';
import { questionTask } from '../question-task';
import { guessReading, readQuestions, setOf } from './questions';
import { readTable } from './read-table';

async function read(content, options = {}) {
  const table = await readTable(new Blob([content]));
  const reading = guessReading(table, 'file');
  const found = readQuestions(table, reading, options);
  const said = [...found.notes, ...found.warnings].map(({ text }) => text).join(' ');
  return { ...found, said, set: setOf(found.questions, reading, 'file') };
}
const saved = (name) => read(readFileSync(fixture(`questions/cases/${name}`)));
const taskOf = ({ questions }) => taskOfQuestions({ name: 'Case', questions });
const itemsOf = (found) => taskOf(found).cells.flatMap(({ test, training }) => [...test, ...training]);
const lines = (...records) => records.map((record) => JSON.stringify(record)).join('\n');
const fieldOf = ({ questions }, field) => questions.map((asked) => asked[field]);

test('a sorted list is the answer, and none of its entries is', async () => {
  const found = await saved('answers-that-are-lists.csv');
  const items = itemsOf(found);
  const rightWith = (respond) => items.filter((item) => ownScore(item, respond(item)).correct).length;
  expect([items.length, rightWith(({ answer }) => answer), rightWith(({ answer }) => answer[1])]).toEqual([12, 12, 0]);
  expect(rightWith(({ question }) => question.slice(question.indexOf('[')))).toBe(2);
  expect(found.said).toContain('A list is read as the answer itself');
});

test.each([
  ['Sort: pear fig apple', ['apple', 'fig', 'pear'], 'answer'],
  ['Keep the fruits: fig, car, pear', ['fig', 'pear'], 'answer'],
  ['Spell cat', ['c', 'a', 't'], 'answer'],
  ['Factor 12', [2, 2, 3], 'answer'],
  [
    'Turn the grid',
    [
      [1, 2],
      [3, 4],
    ],
    'answer',
  ],
  ['Who is 007?', ['Bond', 'James Bond'], 'aliases'],
  ['Did Ada Lovelace or Bo win?', ['Ada', 'Ada Lovelace'], 'aliases'],
  ['How many legs?', ['4', 'four'], 'aliases'],
  ['How much?', ['5', '5.0'], 'aliases'],
])('for %j, the list %j is read as %s, unless the user says otherwise', async (question, answer, kind) => {
  const file = lines({ question, answer });
  expect((await read(file)).listKinds).toEqual([kind]);
  const counts = await Promise.all(
    ['answer', 'aliases'].map(async (lists) => (await read(file, { lists })).questions[0].answers.length),
  );
  expect(counts).toEqual([1, new Set(answer.flat()).size]);
});

test('a list that cannot tell follows the others of its type', async () => {
  const rows = [[2, 3], [], [7], [2, 2]].map((answer, place) => ({
    question: `Factor ${place}`,
    answer,
    type: 'sums',
  }));
  const found = await read(lines(...rows, { question: 'Who?', answer: ['Bond'], type: 'films' }));
  expect(fieldOf(found, 'answers')).toEqual([['[2, 3]'], ['[]'], ['[7]'], ['[2, 2]'], ['Bond']]);
});

test('each story is in its prompt', async () => {
  const items = itemsOf(await saved('passage-column.jsonl'));
  expect(items.filter(({ question, answer }) => question.includes(`carried to the ${answer}`))).toHaveLength(4);
});

const STORY = 'The lamp is in a place.';
test.each([
  [(n) => ({ narrative: STORY, question: `Where ${n}?`, answer: n }), STORY],
  [(n) => ({ question: `Where ${n}?`, answer: n, theory: STORY }), STORY],
  [(n) => ({ verhaal: STORY, question: `Where ${n}?`, answer: n }), STORY],
  [(n) => ({ question: 'Where?', answer: n, extra: `${STORY}${n}` }), `${STORY}1`],
  [
    (n) => ({ passage: STORY, rules: 'All of it is so.', question: `Where ${n}?`, answer: n }),
    `${STORY}\nAll of it is so.`,
  ],
  [(n) => ({ id: n, question: 'Add x and y.', x: n * n, y: 9 - 2 * n, answer: n + 9 }), 'x: 1\ny: 7'],
  [(n) => ({ question: 'a b c', type: `op${n}`, answer: `x${n}` }), 'type: op1'],
  [(n) => ({ question: 'Repeat a.', length: n, answer: 'a'.repeat(n) }), 'length: 1'],
  [(n) => ({ question: `Where ${n}?`, explanation: STORY, answer: n }), undefined],
  [(n) => ({ question: `Where ${n}?`, answer: n, text: `Where ${n}? It is ${n}` }), undefined],
])('row %# has its context', async (rowOf, context) => {
  const found = await read(lines(...[1, 2, 3].map(rowOf)));
  expect([found.questions[0].context, found.questions[0].answers.length]).toEqual([context, 1]);
});

test('what is left out is named', async () => {
  const { said } = await read('Up?,down\nquestion,answer,colour\nWhy?,So,red');
  expect(said).toMatch(/not shown "colour".*Left out: line 1, above the table/);
});

test('joined files may have their columns in another order', async () => {
  const found = await read('question,answer\nWhy?,So\nAnswer,Question\nNow,When?');
  expect([fieldOf(found, 'question'), fieldOf(found, 'answers')]).toEqual([
    ['Why?', 'When?'],
    [['So'], ['Now']],
  ]);
});

test('an answer keeps its lines, and decoding goes on past the first, in Run and in Probes', async () => {
  const found = await saved('answers-of-two-lines.jsonl');
  const [item] = itemsOf(found);
  const settings = { layout: 'published', instructions: '' };
  expect(item.answer).toMatch(/^\w+\n\w+$/);
  expect(TASKS[addOwnTask(taskOf(found))].prompt(item, settings).stops).toEqual(['\n\n']);
  expect(questionTask(found.set, 'free', 16).prompt(found.questions[0], settings).stops).toEqual(['\n\n']);
});

test('a repeated question is asked once, and accepts all its answers', async () => {
  const found = await saved('twins.csv');
  const items = itemsOf(found);
  const distinct = new Set(found.questions.map(({ question }) => question.toLowerCase().replace(/ +/g, ' ')));
  expect([items.length, found.set.questions.length]).toEqual([distinct.size, distinct.size]);
  const old = items.find(({ question }) => question === 'Code of locker old');
  expect(['453', '793', '879', '396'].map((code) => ownScore(old, code).correct)).toEqual([true, true, true, false]);
  expect(fieldOf(await read('question,answer\nCode of A,65\nCode of a,97'), 'answers')).toEqual([['65'], ['97']]);
});

test('no spelling of a test question is trained on', () => {
  const spellings = [
    (text) => text,
    (text) => text.toUpperCase(),
    (text) => text.replaceAll(' ', '  '),
    (text) => text.replace(' + ', '+'),
    (text) => text.replace('?', ''),
    (text) => text.replace("'", '’').replace('é', 'e'),
  ];
  const row = fc.tuple(fc.integer({ min: 1, max: 12 }), fc.constantFrom(...spellings), fc.integer({ min: 1, max: 3 }));
  const keepsApart = (rows) => {
    const questions = rows.map(([n, spell, length]) => ({
      question: spell(`What's café ${n} + a?`),
      answers: [`${n}`],
      length,
    }));
    const { cells } = taskOf({ questions });
    const trained = new Set(cells.flatMap(({ training }) => training.map(({ answer }) => answer)));
    expect(cells.flatMap((cell) => cell.test).filter(({ answer }) => trained.has(answer))).toEqual([]);
  };
  fc.assert(fc.property(fc.array(row, { minLength: 10, maxLength: 60 }), keepsApart), { seed: 1 });
});

test.each([
  ['length-with-unit.csv', [1000, 4000, 16_000]],
  ['length-with-points.csv', [500, 2000, 16_000]],
  ['length-with-commas.csv', [500, 4096]],
  ['in-out-lines.txt', [2, 2, 1]],
])('%s has the lengths %j', async (name, lengths) => expect(fieldOf(await saved(name), 'length')).toEqual(lengths));

test.each([
  [
    ['0k', '1.5K', '1M', '2-hop', '3 hops', '512 tokens', 'depth 4'],
    [0, 1500, 1e6, 2, 3, 512, 4],
  ],
  [
    ['4 096', "4'096", '1,000,000', '4,096.00', '2,0', '1E+03'],
    [4096, 4096, 1e6, 4096, 2, 1000],
  ],
  [
    ['1.000', '2.000'],
    [1, 2],
  ],
  [['3', '2-Jan', '2-3', '2.5'], [3]],
])('the lengths %j are %j, and any other is refused', async (cells, lengths) => {
  const found = await read(
    Papa.unparse([['question', 'answer', 'length'], ...cells.map((cell, n) => [`${n}?`, 'x', cell])]),
  );
  expect([fieldOf(found, 'length'), found.problems.length]).toEqual([lengths, cells.length - lengths.length]);
});

test('many lengths are banded, in their order', async () => {
  expect(taskOf(await saved('length-in-tokens.jsonl')).outline.types[0].lengths).toEqual([1024, 2048]);
  const bands = [...bandsOf(integers(1, 300)).values()];
  expect([new Set(bands).size, bands]).toEqual([12, bands.toSorted((a, b) => a - b)]);
});

test('a spreadsheet’s damage is named', async () => {
  const found = await read('question,answer\nA?,1.23457E+11\n#NAME?,x\nB?,"=""007"""\nC?,6.02E+23');
  expect(fieldOf(found, 'answers')).toEqual([['007'], ['6.02E+23']]);
  expect(found.problems).toEqual([expect.stringMatching(/^Line 2.*rounded/), expect.stringMatching(/^Line 3.*error/)]);
});

test('a workbook reads as it is shown, with its merged cells and all its sheets', async () => {
  expect(itemsOf(await saved('sheet.xlsx'))).toHaveLength(2);
  const formats = [
    ['2,1', 7, '000'],
    ['3,1', 0.25, '0%'],
  ];
  const sheets = [
    { name: 'Read me', rows: [['Ours']] },
    {
      name: 'Codes',
      rows: [
        ['Quiz'],
        ['Question', 'Answer', 'Length'],
        ['Agent?', 7, 2],
        ['Share?', 0.25, null],
        ['Sum?', 0.1 + 0.2, 3],
      ],
      cells: new Map(formats.map(([at, value, numFmt]) => [at, { value, style: { numFmt } }])),
      merges: [{ startRow: 2, endRow: 3, startCol: 2, endCol: 2 }],
    },
    {
      name: 'Facts',
      rows: [
        ['length', 'answer', 'question'],
        [1, true, 'Cold?'],
        [1, null, 'Hot?'],
      ],
    },
  ];
  const found = await read(await writeXlsx({ sheets }));
  expect(found.questions.map(({ answers, type, length }) => [answers[0], type, length])).toEqual([
    ['007', 'Codes', 2],
    ['25%', 'Codes', 2],
    ['0.3', 'Codes', 3],
    ['TRUE', 'Facts', 1],
  ]);
  expect([found.problems, found.said]).toEqual([
    ['Sheet "Facts", row 3: It has no answer.'],
    'Left out: the sheet "Read me".',
  ]);
  expect(fieldOf(await read(await writeOds({ sheets: sheets.slice(2) })), 'question')).toEqual(['Cold?']);
});

test.each(['source_text', 'supporting_text', 'question_context', 'case_notes', 'source', 'candidate_bio'])(
  'a passage under the name %s is shown',
  async (name) => {
    const found = await read(`${name},question,answer\nAnn put the lamp in the attic.,Where is the lamp?,attic\n`);
    expect(fieldOf(found, 'context')).toEqual(['Ann put the lamp in the attic.']);
  },
);

test('a note after the answer is not shown, and is named', async () => {
  const found = await read('question,answer,notes\nWhere is the lamp?,attic,It is the attic because Ann left it\n');
  expect([fieldOf(found, 'context'), found.said]).toEqual([[undefined], 'The model is not shown "notes".']);
});

test.each([
  {
    context: 'Here are the words that you have to work with in this exercise: pear apple fig',
    question: 'Sort the words.',
    answer: ['apple', 'fig', 'pear'],
  },
  { question: 'Give three zeros', answer: [0, 0, 0] },
  { question: 'Solve it', answer: ['1/2', '3/2'] },
  { question: 'Sort these: New York, York, Bath', answer: ['Bath', 'New York', 'York'] },
])('the list $answer is the answer', async (row) => {
  expect((await read(lines(row))).listKinds).toEqual(['answer']);
});

test.each([
  [
    ['2.000', '4.000', '16.000'],
    [2000, 4000, 16_000],
  ],
  [
    ['1.000', '2.000', '3.000'],
    [1, 2, 3],
  ],
  [
    ['2 thousand', '4Ki', '4kb', '"1,024k"'],
    [2000, 4096, 4000, 1_024_000],
  ],
])('the lengths %j are %j', async (cells, lengths) => {
  const found = await read(`question,answer,length\n${cells.map((cell, row) => `Q${row}?,a,${cell}`).join('\n')}\n`);
  expect(fieldOf(found, 'length')).toEqual(lengths);
});

test('questions that differ within quotes or in a code keep their own answers', async () => {
  const questions = ['How long is "a  b"?', 'How long is "a b"?', 'Decode YWJj', 'Decode YWjj'];
  const found = await read(lines(...questions.map((question, row) => ({ question, answer: `x${row}`, length: 1 }))));
  expect(itemsOf(found).map(({ accepted }) => accepted)).toEqual(questions.map(() => undefined));
});

test('a band never joins lengths that lie far apart', () => {
  const bands = bandsOf([...integers(1, 60), 1000, 8000, 64_000]);
  expect([60, 1000, 8000, 64_000].map((length) => bands.get(length))).toEqual([58, 1000, 8000, 64_000]);
});

test("a workbook's durations keep their hours", async () => {
  const cells = new Map([1, 2].map((row) => [`${row},1`, { style: { numFmt: '[h]:mm' } }]));
  const rows = [
    ['question', 'answer'],
    ['A flight?', 2 / 24],
    ['A voyage?', 26 / 24],
  ];
  const found = await read(await writeXlsx({ sheets: [{ name: 'Times', rows, cells }] }));
  expect(fieldOf(found, 'answers')).toEqual([['2:00'], ['26:00']]);
});
