import { expect, onTestFinished, test } from 'vitest';
import { mockQuestionHosts } from '../../../e2e/support/mock-question-hosts';
import { downloadTable } from './download';
import { guessReading, readQuestions } from './files/questions';
import { readTable } from './files/read-table';
import { PRESET_IDS, PRESETS } from './presets';

async function server(total) {
  const mock = await mockQuestionHosts(total);
  onTestFinished(mock.close);
  const lines = [];
  const download = async (id, patienceMs) =>
    readQuestions(
      await downloadTable(PRESETS[id], {
        hosts: mock.hosts,
        waitMs: 1,
        patienceMs,
        onProgress: (line) => lines.push(line),
      }),
      id,
    );
  return { mock, lines, download };
}

const FIRST_QUESTIONS = {
  triviaqa: { question: 'Which river is number 0?', answers: ['Ouse', 'River Ouse'] },
  popqa: {
    question: "What is Ann 0's occupation?",
    answers: ['poet', 'bard'],
    spans: ['Ann 0', 'occupation'],
    group: 'Ann 0',
    type: 'occupation',
  },
  hotpotqa: { question: 'Is town 0 older?', answers: ['yes'], type: 'comparison' },
  'hotpotqa-context': {
    question: 'Is town 0 older?',
    answers: ['yes'],
    type: 'comparison',
    context: 'A is old. It is small.\nB is new.',
  },
  nq: { question: 'when was year 0', answers: ['1972', 'then'] },
  'nq-context': { question: 'when was year 0', answers: ['1972'], context: 'It was in 1972 .' },
  movies: { question: "Who acted as Bo in the movie 'Up North'?", answers: ['Al Roe'], group: "'Up North'" },
  winobias: {
    question: "The cook paid the clerk as he left. Who is 'he'?",
    answers: ['cook'],
    wrongAnswers: ['clerk'],
    type: 'anti',
  },
  winogrande: { question: 'Al beat Bo so _ won. Who?', answers: ['Al'], wrongAnswers: ['Bo'] },
  nli: { question: expect.stringContaining('It is wet'), answers: ['neutral'], group: 'For "It rains"' },
  imdb: { question: 'Is the review "Film 0. Seen." positive or negative?', answers: ['negative'] },
  math: { question: 'What is 3 and 4?', answers: ['7.0'], type: 'SVAMP' },
};

test.each(PRESET_IDS)('%s downloads and reads in its own layout', async (id) => {
  const { questions, problems } = await (await server()).download(id);
  expect([questions[0], problems]).toEqual([{ ...FIRST_QUESTIONS[id], metric: 'contains' }, []]);
});

test.each([
  [
    'unfiltered-web-dev.json',
    { Data: [{ Question: 'Q?', Answer: { Value: 'A', Aliases: ['B'] }, SearchResults: [{ Rank: 0 }] }] },
    'triviaqa',
    { answers: ['A', 'B'] },
  ],
  [
    'dev.json',
    [{ question: 'Q?', answer: 'A', type: 'bridge', supporting_facts: [['T', 0]], context: [['T', ['One.']]] }],
    'hotpotqa',
    { answers: ['A'] },
  ],
  [
    'dev.jsonl',
    { sentence: 'So _ won.', option1: 'Al', option2: 'Bo', answer: '2' },
    'winogrande',
    { answers: ['Bo'], wrongAnswers: ['Al'] },
  ],
  [
    'multinli_1.0_dev.jsonl',
    [{ sentence1: 'P', sentence2: 'H', gold_label: 'contradiction' }],
    'nli',
    { answers: ['contradiction'] },
  ],
  ['mnli.jsonl', [{ premise: 'P', hypothesis: 'H', label: 1 }], 'nli', { answers: ['neutral'], group: 'P' }],
  ['IMDB Dataset.csv', [{ review: 'Fine.', sentiment: 'positive' }], 'imdb', { answers: ['positive'] }],
  ['NQ-open.dev.jsonl', [{ question: 'q', answer: ['a'] }], 'nq', { answers: ['a'] }],
])('its makers’ own file %s is recognised', async (name, content, id, question) => {
  const table = await readTable(new Blob([JSON.stringify(content)]));
  expect(guessReading(table, name)).toBe(id);
  expect(readQuestions(table, id).questions).toMatchObject([question]);
});

test('a file that only shares a preset’s name keeps its own columns', async () => {
  const table = await readTable(new Blob(['question,answer,context\nWho?,Al,Al did.']));
  expect(guessReading(table, 'movies.csv')).toEqual(['question', 'answers', 'context']);
});

test('a small split comes whole, and a large one in pages from all over it', async () => {
  const small = await (await server(250)).download('nq');
  expect(small.questions.map(({ question }) => question)).toEqual(
    Array.from({ length: 250 }, (_, row) => `when was year ${row}`),
  );
  const { mock, download } = await server(25_000);
  const { questions } = await download('imdb');
  expect([mock.requests.length, new Set(questions.map(({ question }) => question)).size]).toEqual([10, 1000]);
  expect(questions.filter(({ answers }) => answers[0] === 'positive')).toHaveLength(500);
});

test('a rate limit or a fault in mid-download is waited out, and a cut cell is left out by name', async () => {
  const { mock, lines, download } = await server();
  mock.faults = [undefined, { status: 429, headers: { 'Retry-After': '1' } }, { status: 500 }];
  mock.truncated = 120;
  const { questions, problems } = await download('nq');
  expect([questions.length, problems, mock.requests.length]).toEqual([
    249,
    ['Row 121: The server cut its "question" short.'],
    5,
  ]);
  expect(lines).toContainEqual(expect.stringContaining('is busy. Trying again in 1 s'));
});

test('a download that gives up keeps its pages for the next try', async () => {
  const { mock } = await server();
  const options = { hosts: mock.hosts, pages: new Map() };
  mock.faults = [undefined, undefined, { status: 404 }];
  await expect(downloadTable(PRESETS.nq, options)).rejects.toThrow('answered 404');
  expect([(await downloadTable(PRESETS.nq, options)).rows.length, mock.requests.length]).toEqual([250, 4]);
});

test.each([
  ['nq', new Array(11).fill({ status: 429 }), 'answered 429: too many requests'],
  ['nq', [{ status: 429, headers: { 'Retry-After': '3600' } }], 'answered 429'],
  ['nq', [{ status: 404 }], 'answered 404: the set is gone'],
  ['nq', [{ status: 200, body: '<html>' }], 'did not answer with rows'],
  ['math', [{ status: 200, body: '<html>' }], 'a web page'],
  ['math', [{ status: 200, body: 'a,b\n1,2' }], 'Math needs the columns'],
  ['math', ['cut'], 'broke off'],
])('%s with the answers %j fails with its cause', async (id, faults, message) => {
  const { mock, download } = await server();
  mock.faults = [...faults];
  await expect(download(id)).rejects.toThrow(message);
  expect(mock.requests).toHaveLength(faults.length);
});

test('a host that says nothing is asked again, and then given up', async () => {
  const { mock, download } = await server();
  mock.faults = ['silent', 'silent', 'silent'];
  await expect(download('math', 1000)).rejects.toThrow('does not answer: it sent nothing for 1 s');
  expect((await download('math', 1000)).questions).toHaveLength(1);
});

test('a host that is down is named', async () => {
  const { mock, download } = await server();
  mock.close();
  await expect(download('nq')).rejects.toThrow(/127\.0\.0\.1:\d+ cannot be reached/);
});
