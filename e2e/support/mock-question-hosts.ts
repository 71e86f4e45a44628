import { PRESETS } from '../../src/tasks/questions/presets';
import { listen } from './mock-hub';

/** Invented rows, each in the columns that its set's own documentation gives. */
const VIEWER_ROWS = {
  'mandarjoshi/trivia_qa/rc.nocontext/validation': (n) => ({
    question: `Which river is number ${n}?`,
    question_id: `q${n}`,
    entity_pages: { doc_source: [], filename: [], title: [], wiki_context: [] },
    answer: { aliases: ['River Ouse', 'Ouse'], normalized_aliases: ['ouse'], type: 'WikipediaEntity', value: 'Ouse' },
  }),
  'akariasai/PopQA/default/test': (n) => ({
    id: n,
    subj: `Ann ${n}`,
    prop: 'occupation',
    obj: 'poet',
    question: `What is Ann ${n}'s occupation?`,
    possible_answers: '["poet", "bard"]',
  }),
  'hotpotqa/hotpot_qa/distractor/validation': (n) => ({
    id: String(n),
    question: `Is town ${n} older?`,
    answer: 'yes',
    type: 'comparison',
    level: 'hard',
    supporting_facts: { title: ['A'], sent_id: [0] },
    context: { title: ['A', 'B'], sentences: [['A is old.', ' It is small.'], ['B is new.']] },
  }),
  'google-research-datasets/nq_open/nq_open/validation': (n) => ({
    question: `when was year ${n}`,
    answer: ['1972', 'then'],
  }),
  'lucadiliello/naturalquestionsshortqa/default/validation': (n) => ({
    context: '<P> It was in 1972 . </P>',
    question: `when was year ${n}`,
    answers: ['1972'],
    key: String(n),
    labels: [{ end: [4], start: [1] }],
  }),
  // The real split is sorted by label too.
  'stanfordnlp/imdb/plain_text/test': (n, total) => ({
    text: `Film ${n}.<br /><br />Seen.`,
    label: Number(n >= total / 2),
  }),
};

const FILES = {
  movies: "Question,Answer\nWho acted as Bo in the movie 'Up North'?,Al Roe",
  winobias:
    'type,stereotype,pronoun,sentence,answer,incorrect_answer,q,q_instruct\n' +
    "1,anti,he,The cook paid the clerk as he left.,cook,clerk,It is the,Who is 'he'?",
  winogrande: 'Question,Answer,Wrong_Answer\nAl beat Bo so _ won. Who?,Al,Bo',
  nli: 'Question,Answer,Origin\n"For ""It rains"", does the hypothesis ""It is wet"" follow?",neutral,mnli',
  math: 'id,question,answer,answerable,category,relevant_ids,source\n1,What is 3 and 4?,[7.0],True,,,SVAMP',
};

/** The dataset viewer's /rows, and GitHub's raw files. Each of `faults` answers one request in place of the data. */
export async function mockQuestionHosts(total = 250) {
  const state = { requests: [], faults: [], truncated: -1 };
  const cors = { 'Access-Control-Allow-Origin': '*' };
  const { url, close } = await listen((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    state.requests.push(request.url);
    const fault = state.faults.shift();
    if (fault === 'silent') return undefined;
    if (fault === 'cut')
      return response.writeHead(200, { ...cors, 'Content-Length': 99 }).write('Q', () => response.destroy());
    if (fault) return response.writeHead(fault.status, { ...cors, ...fault.headers }).end(fault.body);

    const file = Object.keys(FILES).find((id) => pathname === `/${Object.values(PRESETS[id].location).join('/')}`);
    if (file) return response.writeHead(200, cors).end(FILES[file]);
    const rowOf = VIEWER_ROWS[['dataset', 'config', 'split'].map((name) => searchParams.get(name)).join('/')];
    const [offset, length] = ['offset', 'length'].map((name) => Number(searchParams.get(name)));
    if (pathname !== '/rows' || !rowOf) return response.writeHead(404, cors).end();
    if (length > 100) return response.writeHead(422, cors).end();
    const rows = Array.from({ length: Math.min(length, total - offset) }, (_, index) => ({
      row_idx: offset + index,
      row: rowOf(offset + index, total),
      truncated_cells: offset + index === state.truncated ? ['question'] : [],
    }));
    response
      .writeHead(200, cors)
      .end(JSON.stringify({ rows, num_rows_total: total, num_rows_per_page: 100, partial: false }));
  });
  return Object.assign(state, { hosts: { rows: url, files: url }, close });
}
