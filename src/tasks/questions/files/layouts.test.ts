import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fixture } from '../../../../e2e/support/fixtures';
import { judge } from '../judge';
import { acceptedAnswers, questionText } from '../wording';
import { guessReading, readQuestions, setOf } from './questions';
import { readTable } from './read-table';
import { guessMapping } from './roles';

async function read(content, options = {}, name = 'file') {
  const table = await readTable(new Blob([content]), options);
  const reading = guessReading(table, name);
  return { ...readQuestions(table, reading, options), reading, isSure: guessMapping(table).isSure };
}
const layout = (name, options) => read(readFileSync(fixture(`questions/layouts/${name}`)), options, name);
const lines = (...records) => records.map((record) => JSON.stringify(record)).join('\n');
const answersOf = ({ questions }) => questions.map(({ answers }) => answers.join(' | '));
const settingsOf = ({ warnings }) => warnings.map(({ setting }) => setting);

const FRANCE = 'What is the capital of France?';
const CITIES = ['Oslo', 'Paris', 'Lima', 'Cairo'];
const CAPITALS = ['Paris', 'Tokyo', 'Rome'];

test.each([
  ['worked-solution.jsonl', ['5', '8', '9'], {}],
  ['boxed-solution.jsonl', ['2', '7'], { type: 'Sums' }],
  ...['nested.jsonl', 'parallel.jsonl', 'columns.csv', 'index.jsonl', 'no-header.csv'].map((kind) => [
    `choices-${kind}`,
    CAPITALS,
    { question: FRANCE, choices: CITIES },
  ]),
  ['target-scores.json', CAPITALS, { question: FRANCE, choices: CITIES }],
  [
    'semicolon-lists.csv',
    ['Paris | The city of Paris', 'Tokyo | The city of Tokyo'],
    { wrongAnswers: ['Lyon', 'Nice'] },
  ],
  ['instruction-input-output.json', ['Paris', 'mice', '42'], { question: 'Name the capital of this country. France' }],
  [
    'nested-paragraphs.json',
    ['Orla', 'green'],
    { question: 'Who built the mill?', context: 'The mill was built by Orla.' },
  ],
  ['chat-messages.jsonl', CAPITALS, { question: FRANCE }],
  ['chat-input-ideal.jsonl', CAPITALS, { question: FRANCE, context: 'Reply in one word.' }],
  ['all-outputs.jsonl', ['41 | 93', '12 | 58'], { length: 30 }],
  ['chinese-gbk.csv', ['巴黎', '东京'], {}],
  ['japanese-sjis.csv', ['パリ', '東京'], {}],
])('%s reads with no flags', async (name, answers, first) => {
  const found = await layout(name);
  expect([answersOf(found), found.problems, found.isSure]).toEqual([answers, [], true]);
  expect(found.questions[0]).toMatchObject(first);
});

const question = FRANCE;
test('a field that the first entry of a list lacks is still read from the others', async () => {
  const choices = [{ label: 'A' }, { label: 'B', text: 'Paris' }, { label: 'C', text: 'Lima' }];
  const { questions } = await read(lines({ question, choices, answerKey: 'B' }));
  expect(questions).toMatchObject([{ answers: ['Paris'], choices: ['Paris', 'Lima'] }]);
});

const byName = (names) => Object.fromEntries(names.map((name, place) => [name, CITIES[place]]));
test.each(
  Object.entries({
    'a list, and a letter': lines({ question, options: CITIES, answer: 'b', answer_index: 1 }),
    'a list, and a text': lines({ question, options: CITIES, answer: 'paris' }),
    'a list, and a letter with its text': lines({ question, options: CITIES, answer: '(B) Paris' }),
    'a list with its own letters': lines({
      question,
      options: CITIES.map((city, at) => `${'ABCD'[at]})${city}`),
      correct: 'B',
    }),
    'numbers for labels': lines({ question, choices: { text: CITIES, label: ['1', '2', '3', '4'] }, answerKey: '2' }),
    'an object by letter': lines({ question, options: byName([...'ABCD']), answer: 'Paris', answer_idx: 'B' }),
    endings: lines({ ctx: question, endings: CITIES, label: '1' }),
    'a mark for each': lines({ question, mc1_targets: { choices: CITIES, labels: [0, 1, 0, 0] } }),
    'a map of marks': lines({ question, mc1_targets: { Oslo: 0, Paris: 1, Lima: 0, Cairo: 0 } }),
    'columns from 1': lines({ question, ...byName(['option1', 'option2', 'option3', 'option4']), answer: 2 }),
    'columns from 0': lines({ question, ...byName(['answer0', 'answer1', 'answer2', 'answer3']), label: 1 }),
    'columns with a stem': `Question,Option A,Option B,Option C,Option D,Correct Option\n${question},${CITIES},Option B`,
    'a column left empty': `question,A,B,C,D,E,answer\n${question},Oslo,,Paris,Lima,Cairo,C`,
    'a list in a cell': `question,choices,answer\n${question},"['Oslo' 'Paris' 'Lima' 'Cairo']",1`,
    'bars in a cell': `question,choices,answer\n${question},${CITIES.join(' | ')},B`,
    'letters in a cell': `question,options,correct\n${question},"a ) Oslo , b ) Paris , c ) Lima , d ) Cairo",b`,
    'lists side by side': lines({ article: 'Text.', questions: [question], options: [CITIES], answers: ['B'] }, {}),
    'a wrapper': lines({ doc: { question, choices: CITIES, answer: 'B' } }, {}),
    'answers that a column picks from': lines({ question, answers: CITIES, correct: 1 }),
    'answers with a mark each': lines({
      question,
      answers: CITIES.map((text) => ({ text, is_correct: text === 'Paris' })),
    }),
    'numbered columns': `question,1,2,3,4,answer\n${question},${CITIES},2`,
    'columns and a key': `Q,A,B,C,D,Key\n${question},${CITIES},B`,
    'numbers in a cell': `question,options,answer\n${question},1) Oslo 2) Paris 3) Lima 4) Cairo,B`,
    'no header, and a small letter': `${question},${CITIES},b`,
    'no header, and a number': `${question},${CITIES},1`,
    'no header, over a row that looks like one': `${question},${CITIES},B\nWhich reads a line?,input,output,read,scan,A`,
    'what dataset prints': lines({ question, choices: CITIES, answers: ['Paris'] }),
  }),
)('options are read from %s', async (_, content) => {
  const { questions, isSure } = await read(content);
  expect([questions[0], isSure]).toMatchObject([{ question, choices: CITIES, answers: ['Paris'] }, true]);
});

test('distractors become options, with the right one not always first', async () => {
  const rows = [1, 2, 3, 4, 5, 6].map((n) => ({
    question,
    distractor2: `x${n}`,
    distractor1: `y${n}`,
    correct_answer: 'z',
  }));
  const { questions } = await read(lines(...rows));
  expect(questions[0].choices.toSorted()).toEqual(['x1', 'y1', 'z']);
  expect(new Set(questions.map(({ choices }) => choices.indexOf('z'))).size).toBeGreaterThan(1);
});

test('the whole file settles what a number means, and a doubt is named and can be settled', async () => {
  const rows = (...answers) =>
    lines(...answers.map((answer, n) => ({ question: `${n}?`, choices: ['1', '2', '30'], answer })));
  expect(answersOf(await read(rows(1, 0)))).toEqual(['2', '1']);
  expect(answersOf(await read(rows(1, 3)))).toEqual(['1', '30']);
  expect(answersOf(await read(rows(1, 30)))).toEqual(['1', '30']);
  expect([settingsOf(await read(rows(1, 0))), settingsOf(await read(rows(1, 2)))]).toEqual([[], ['answerKey']]);
  expect(answersOf(await read(rows('1', '2')))).toEqual(['1', '2']);
  const settled = await read(rows(1, 2), { answerKey: 'from-1' });
  expect([answersOf(settled), settled.warnings]).toEqual([['1', '2'], []]);
  expect((await read(rows(0, 'Z'))).problems).toEqual([expect.stringContaining('Line 2: Its answer "Z" names none')]);
});

test('options are lettered in the prompt, and answered by letter or by text', () => {
  const asked = { question: 'Which moos?', choices: ['a hen', 'a cow', 'B', '12'], answers: ['a cow'] };
  expect(questionText(asked)).toBe('Question: Which moos?\nA. a hen\nB. a cow\nC. B\nD. 12');
  expect(acceptedAnswers(asked, {})).toEqual(['B', 'a cow']);
  const responses = [
    'B',
    '(b)',
    'B. a cow',
    'A cow.',
    'Option B seems best',
    'A',
    'a hen',
    'A or B',
    'Not B',
    '12',
    '',
  ];
  expect(responses.filter((response) => judge(asked, {}, response).correct)).toEqual(responses.slice(0, 5));
  expect(judge({ ...asked, answers: ['a hen'] }, {}, 'a cow').correct).toBe(false);
  expect(judge({ question: 'Which?', answers: ['A'] }, {}, 'a cow').correct).toBe(false);
});

test('yes and no answer true and false', async () => {
  const { questions, reading } = await layout('boolean-answers.jsonl');
  const set = setOf(questions, reading, 'b.jsonl');
  expect([0, 2].map((row) => ['Yes', 'No'].map((response) => judge(questions[row], set, response).correct))).toEqual([
    [true, false],
    [false, true],
  ]);
  expect(acceptedAnswers(questions[2], set)).toEqual(['no', 'false']);
});

test('a set can need every answer, which survives printing', async () => {
  const { questions } = await layout('all-outputs.jsonl');
  const responses = ['41 and 93', '93,41', 'Ana has 41, 93.', '41', '41, not 93', '4193'];
  expect(responses.filter((response) => judge(questions[0], {}, response).correct)).toEqual(responses.slice(0, 3));
  expect((await read(lines(...questions))).questions).toEqual(questions);
});

test.each([
  ['First 2+2=4.\nSo the answer is 1,200.', '1,200'],
  ['It is $\\boxed{\\frac{1}{2}}$, as before.', '\\frac{1}{2}'],
  ['So $\\boxed{\\text{Evelyn}}$.', 'Evelyn'],
  ['Think it over.\n#### blue', 'blue'],
  ['<think>Hm.</think><answer>7</answer>', '7'],
  ['The answer is blowing in the wind', 'The answer is blowing in the wind'],
  ['Dr. No', 'Dr. No'],
  ['<think>Maybe Lyon. No.</think>\n\nParis', 'Paris'],
  ['2+3=5. The answer is 5. I hope it is correct.', '5'],
  ['Adding them up, the answer is 5 apples.', '5'],
  ['Adding them up, the answer is 5 million.', '5 million'],
  ['So $\\boxed 5$.', '5'],
])('the final answer of %j is %j', async (answer, final) => {
  expect(answersOf(await read(lines({ question, answer })))).toEqual([final]);
});

test('chats read in their usual spellings, by their last exchange', async () => {
  const turns = ['Hello', 'Hi', question, 'Paris'].map((value, at) => ({ from: at % 2 ? 'gpt' : 'human', value }));
  expect((await read(lines({ conversations: turns }))).questions).toEqual([
    { question, answers: ['Paris'], context: 'human: Hello\ngpt: Hi' },
  ]);
  const prompt = [{ role: 'user', content: [{ type: 'text', text: question }] }];
  expect((await read(lines({ prompt, completion: [{ role: 'assistant', content: 'Paris' }] }))).questions).toEqual([
    { question, answers: ['Paris'] },
  ]);
});

test('a chat may be a line of its own', async () => {
  const chat = [
    { role: 'user', content: question },
    { role: 'assistant', content: 'Paris' },
  ];
  expect(answersOf(await read(lines(chat, chat)))).toEqual(['Paris', 'Paris']);
});

test.each([
  lines({ Body: 'Text.', Question: question, Answer: 'Paris' }),
  lines({ premise: 'Text.', question, answer: 'Paris' }),
  lines({ question, context: { contexts: ['Text.'] }, long_answer: 'It is so.', final_decision: 'Paris' }),
  lines({ task_prefix: 'Text.', examples: [{ input: question, target: 'Paris' }] }),
])('the passage of %s is kept', async (content) => {
  expect((await read(content)).questions).toEqual([{ question, answers: ['Paris'], context: 'Text.' }]);
});

test('a nested question with no answer is named, and the others are read', async () => {
  const qas = [[], [{ text: 'Orla' }]].map((answers) => ({ question, answers }));
  const found = await read(lines({ context: 'Text.', qas }));
  expect([found.questions, found.problems]).toEqual([
    [{ question, answers: ['Orla'], context: 'Text.' }],
    ['Entry 1, question 1: It has no answer.'],
  ]);
});

test('the header row and the encoding can be corrected', async () => {
  const bare = 'Capital of Peru,Lima\nCapital of Chad,Ndjamena\nCapital of Mali,Bamako';
  const counts = await Promise.all(
    [undefined, 0, 2].map(async (header) => (await read(bare, { header })).questions.length),
  );
  expect(counts).toEqual([2, 3, 1]);
  await expect(read(bare, { header: 9 })).rejects.toThrow('Line 9 cannot be its header');
  const polish = Buffer.from('question,answer\nMiasto?,\xa3\xf3d\x9f', 'latin1');
  expect(settingsOf(await read(polish))).toEqual(['encoding']);
  expect(answersOf(await read(polish, { encoding: 'cp1250' }))).toEqual(['Łódź']);
  await expect(read(polish, { encoding: 'klingon' })).rejects.toThrow('"klingon" is no encoding');
});

test('an accent reads wherever it first comes, in each Unicode encoding and in Windows-1252 @slow', async () => {
  for (const rows of [0, 30_000]) {
    const text = `question,answer\n${'Why?,So\n'.repeat(rows)}Who?,René`;
    const wide = Buffer.from(text, 'utf16le');
    for (const bytes of [text, Buffer.from(text, 'latin1'), wide, Buffer.from(wide).swap16()])
      expect(answersOf(await read(bytes)).at(-1)).toBe('René');
  }
});

test.each(['groß', 'España', '“so”', 'Ångström', '£5', 'déjà vu'])('a lone %s is Western European', async (answer) => {
  const text = `question,answer\n${'Why?,So\n'.repeat(20)}Which?,${answer}`;
  const bytes = Buffer.from(text.replace('“', '\x93').replace('”', '\x94'), 'latin1');
  expect(answersOf(await read(bytes)).at(-1)).toBe(answer);
});

test('answers that look unusable are warned of, and a blank length refuses nothing', async () => {
  const warned = async (content) => (await read(content)).warnings.map(({ text }) => text).join();
  expect(await warned(lines({ question, answer: 'It goes on and on. '.repeat(9) }))).toContain('paragraphs');
  expect(await warned(lines({ question, answer: 'B' }))).toContain('no options are shown');
  expect(await warned(`question,answer\n${'Why?,-1\n'.repeat(9)}`)).toContain('the same answer');
  expect(await warned(lines({ question, label: 0 }, { question: 'Why?', label: 1 }))).toContain('numbers of classes');
  const gappy = await read('question,answer,length\nA?,x1,1\nB?,x2,\nC?,x3,2');
  expect([gappy.questions.map(({ length }) => length), gappy.problems]).toEqual([[1, undefined, 2], []]);
  expect(gappy.warnings[0].text).toContain('no length for 1 of 3 questions');
});

test.each(['movies.csv', 'nq_mine.csv'])('a user’s own %s is credited to nobody else', async (name) => {
  const { questions, reading } = await read('question,answer\nWho directed Alien?,Scott', {}, name);
  expect(setOf(questions, reading, name).origin).toBe(`From ${name}.`);
});

test('deep nesting is refused by name', async () => {
  const deep = `{"question": "Why?", "answer": ${'['.repeat(1e5)}${']'.repeat(1e5)}}`;
  const { problems } = await read(`${lines({ question, answer: 'x' })}\n${deep}`);
  expect(problems).toEqual(['Line 2: It is nested over 64 levels deep, the most that are read.']);
  await expect(read(deep)).rejects.toThrow('nested over 64 levels');
});
