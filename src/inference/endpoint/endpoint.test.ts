import { afterEach, expect, test, vi } from 'vitest';
import { baseOf, endpointSchema } from './address';
import { EndpointEngine } from './endpoint-engine';

const URL = 'http://localhost:11434/v1';
const request = { id: 'a', prompt: { text: '1 + 1 =' }, maxTokens: 5, stops: ['1st', '2nd', '3rd', '4th', '\n'] };
const chat = { ...request, prompt: { text: '1 + 1', replyOpening: 'Answer:' } };
const said = (text, finish_reason = 'stop', usage = undefined) => ({ choices: [{ text, finish_reason }], usage });
const failing = (status, body = {}, headers = {}) => Response.json(body, { status, headers });

afterEach(() => vi.useRealTimers());

/** A server whose replies come in turn, and whose last one repeats. A function is called, and an error is thrown. */
async function served(replies, { listed = () => [{ id: 'm' }], tags, name = 'm', key, origin, url = URL } = {}) {
  vi.useFakeTimers();
  const sent = [];
  async function fetch(address, init) {
    if (address.endsWith('/v1/models')) return Response.json({ data: listed() });
    if (address.endsWith('/api/tags')) return tags ? Response.json({ models: tags }) : failing(404);
    sent.push({ address, at: Date.now(), ...JSON.parse(init.body) });
    const reply = replies.length > 1 ? replies.shift() : replies[0];
    if (reply === 'silence') return new Promise((_, reject) => init.signal.addEventListener('abort', reject));
    if (reply instanceof Error) throw reply;
    if (reply instanceof Response) return reply.clone();
    return Response.json(typeof reply === 'function' ? reply(sent.at(-1)) : reply);
  }
  const engine = new EndpointEngine({ fetch, origin, keyAdvice: 'Give one.' });
  await engine.prepare({ source: { kind: 'endpoint', name, url, key } });
  const delays = new Set();
  async function ask(asked = request) {
    for (let added = [asked].flat(); ; added = []) {
      const [stepped] = await Promise.all([engine.step(added), vi.advanceTimersByTimeAsync(250)]);
      delays.add(stepped.delay);
      if (stepped.completions.length + stepped.tooLong.length > 0) return stepped.completions[0] ?? stepped.tooLong[0];
    }
  }
  return { engine, ask, sent, delays };
}

test('an answer is greedy, and ends at a stop that the server was not sent', async () => {
  const { ask, sent } = await served([said(' 2\n3 + 3', 'length')]);
  expect(await ask()).toMatchObject({ text: '2', cutOff: false });
  expect(sent).toEqual([
    {
      address: `${URL}/completions`,
      at: expect.any(Number),
      model: 'm',
      prompt: '1 + 1 =',
      max_tokens: 5,
      temperature: 0,
      stop: request.stops.slice(0, 4),
    },
  ]);
});

test.each([' 2', 'Answer: 2', '\nAnswer: 2'])('a chat reply of %j is the answer 2', async (content) => {
  const { ask, sent } = await served([{ choices: [{ message: { content }, finish_reason: 'stop' }] }]);
  expect((await ask(chat)).text).toBe('2');
  expect(sent[0].messages.at(-1)).toEqual({ role: 'assistant', content: 'Answer:' });
});

test('vLLM is told to continue the reply, and to drop its penalty', async () => {
  const { ask, sent } = await served([said('2')], { listed: () => [{ id: 'm', owned_by: 'vllm' }] });
  await ask(chat);
  expect(sent[0]).toMatchObject({ continue_final_message: true, add_generation_prompt: false, repetition_penalty: 1 });
});

test('Ollama gets plain text raw, and may not shorten it', async () => {
  const ollama = { listed: () => [{ id: 'm:latest' }], tags: [{ name: 'm:latest', digest: 'abc' }] };
  const { ask, sent } = await served([{ done: true, done_reason: 'stop', response: ' 2' }], ollama);
  expect((await ask()).text).toBe('2');
  expect(sent[0]).toMatchObject({
    address: 'http://localhost:11434/api/generate',
    model: 'm:latest',
    raw: true,
    truncate: false,
    options: { repeat_penalty: 1 },
  });
});

test('llama.cpp’s one model goes by its own name, and any other server must have the one named', async () => {
  const listed = () => [{ id: '/home/someone/real.gguf', owned_by: 'llamacpp' }];
  expect((await (await served([], { listed, name: 'guess' })).engine.load()).name).toBe('real.gguf');
  await expect(served([], { name: 'guess' })).rejects.toThrow('localhost:11434 has no such model. It has m.');
});

test('a rate limit, a restart and a reply that broke off are waited out, and only the whole answer counts', async () => {
  const setbacks = [
    failing(429, {}, { 'Retry-After': '30' }),
    new TypeError(),
    failing(503),
    said('', 'abort'),
    { ok: 1 },
  ];
  const { ask, sent, delays } = await served([...setbacks, said('2')]);
  expect((await ask()).text).toBe('2');
  expect(sent[1].at - sent[0].at).toBeGreaterThanOrEqual(30_000);
  expect(delays).toContain('localhost:11434 cannot be reached; trying again');
});

test.each([
  [new TypeError(), 'cannot be reached, after 2 min'],
  [failing(429), 'answered 429, after 2 min'],
  [failing(429, {}, { 'Retry-After': '3600' }), 'asks for a wait of'],
  [failing(500, { error: 'out of memory' }), 'answered 500 (out of memory).'],
  [said('', 'content_filter'), 'broke off its answer (content_filter). Item a has no answer'],
  [said('', null), 'broke off its answer (error)'],
  [{ choices: [{ text: '1', finish_reason: 'stop', error: { code: 502 } }] }, 'broke off its answer (error)'],
  [{ ...said('1'), error: 'upstream' }, 'broke off its answer (error)'],
  [{ ok: 1 }, 'did not answer as an OpenAI-compatible server does'],
  [failing(401), 'it refuses the key. Give one.'],
  [failing(400, { error: { message: 'Bad key sk-secret.' } }), 'answered 400 (Bad key …).'],
])('a request that keeps failing gives no answer, and the cause: %#', async (reply, cause) => {
  await expect((await served([reply], { key: 'sk-secret' })).ask()).rejects.toThrow(cause);
});

test.each([
  failing(400, { error: { message: 'request (2833 tokens) exceeds the available context size (2048 tokens)' } }),
  failing(400, { message: "This model's maximum context length is 2048 tokens." }),
  failing(400, { error: 'the input length exceeds the context length' }),
  said('1', 'length', { completion_tokens: 2 }),
])('a prompt or an answer that the context cannot hold is too long, and not wrong: %#', async (reply) => {
  expect(await (await served([reply])).ask()).toEqual({
    id: 'a',
    problem: expect.stringContaining('a longer context'),
  });
});

test('an item that the server always breaks off does not hold up the others', async () => {
  const { engine, ask } = await served([(body) => said('2', body.prompt === 'bad' ? 'content_filter' : 'stop')]);
  const others = Array.from({ length: 50 }, (_, id) => ({ ...request, id: String(id) }));
  await Promise.all([engine.step([{ ...request, prompt: { text: 'bad' } }]), vi.advanceTimersByTimeAsync(250)]);
  // One a step, so that the last comes long after the bad one has been given up.
  for (const other of others) expect((await ask(other)).id).toBe(other.id);
  await expect(ask([])).rejects.toThrow('Item a has no answer');
});

test('no retry leaves during a pause, and the pause uses up no patience', async () => {
  const { engine, ask, sent } = await served([failing(429), failing(429), said('2'), said('3')]);
  await Promise.all([engine.step([request]), vi.advanceTimersByTimeAsync(600_000)]);
  expect(sent).toHaveLength(1);
  expect((await ask([])).text).toBe('2');
});

test('Ollama is still known after its list of tags has failed once', async () => {
  const tags = [failing(503), Response.json({ models: [{ name: 'm:latest', digest: 'abc' }] })];
  const listed = { data: [{ id: 'm:latest', owned_by: 'library' }] };
  const fetch = async (address) => (address.endsWith('/api/tags') ? tags.shift() : Response.json(listed));
  const { backend } = await new EndpointEngine({ fetch }).prepare({
    source: { kind: 'endpoint', name: 'm', url: URL },
  });
  expect(backend.device).toBe('Ollama at localhost:11434');
});

test('a server that closes its port and leaves a request open is asked again, and one that is slow is not', async () => {
  let closedAt = Infinity;
  function listed() {
    if (Date.now() > closedAt && Date.now() < closedAt + 10_000) throw new TypeError('Failed to fetch');
    return [{ id: 'm' }];
  }
  const { ask, sent, delays } = await served(['silence', said('2')], { listed });
  closedAt = Date.now() + 60_000;
  expect((await ask()).text).toBe('2');
  expect(sent.map(({ at }) => at > closedAt + 10_000)).toEqual([false, true]);
  expect(sent[1].at).toBeLessThan(closedAt + 30_000);
  expect(delays).toContain('localhost:11434 cannot be reached; trying again');
});

test('a server that comes back with another model is refused', async () => {
  const sizes = [1, 2];
  const listed = () => [{ id: 'm', owned_by: 'llamacpp', meta: { n_params: 1, size: sizes.shift() } }];
  await expect((await served([new TypeError(), said('2')], { listed })).ask()).rejects.toThrow('no longer serves m');
});

test.each([
  [URL, 'https://class.example', 'OLLAMA_ORIGINS=https://class.example.'],
  ['http://127.0.0.1:8000/v1', 'http://127.0.0.1:4820', `vLLM with --allowed-origins '["http://127.0.0.1:4820"]'.`],
  ['http://gpu.example/v1', 'https://class.example', 'may ask only HTTPS servers'],
])('a page that cannot reach %s gets advice at once', async (url, origin, advice) => {
  const listed = () => {
    throw new TypeError();
  };
  await expect(served([], { listed, origin, url })).rejects.toThrow(advice);
});

test('an address may be pasted in any usual form, and never holds a key', () => {
  for (const path of ['', '/', '/v1/', '/v1/chat/completions', '/v1/models'])
    expect(baseOf(`http://h:1${path}`)).toBe('http://h:1/v1');
  for (const bad of ['localhost:8080', 'ftp://h/v1', 'http://me:key@h/v1', 'http://h/v1?key=1'])
    expect(endpointSchema.safeParse(bad).success).toBe(false);
});
