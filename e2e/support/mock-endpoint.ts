import { text } from 'node:stream/consumers';
import { listen } from './mock-hub';

export const KEY = 'sk-letMeIn';

/** The sum that ends a prompt of the addition task. */
export const rightSum = (prompt) =>
  [...prompt.matchAll(/(\d+) \+ (\d+)/g)].map(([, a, b]) => String(BigInt(a) + BigInt(b))).at(-1) ?? 'none';

/**
 * An OpenAI-compatible server. `answer` gives the text for a prompt. Each of `faults` takes the place of one answer: a
 * status with any headers and body, or "cut".
 */
export async function mockEndpoint() {
  const mock = {
    models: [{ id: 'adder', owned_by: 'someone' }],
    answer: (prompt) => ` ${rightSum(prompt)}\nmore`,
    faults: [],
    needsKey: false,
    allowsOrigin: true,
    delayMs: 0,
    requests: [],
    mostAtOnce: 0,
  };
  let atOnce = 0;
  const server = await listen(async (request, response) => {
    const cors = mock.allowsOrigin && {
      'Access-Control-Allow-Origin': '*',
      'Access-Control-Allow-Headers': '*, authorization',
    };
    const send = (status, body, headers) =>
      response.writeHead(status, { ...cors, ...headers }).end(JSON.stringify(body));
    if (request.method === 'OPTIONS') return send(204);
    const body = request.method === 'POST' ? JSON.parse(await text(request)) : undefined;
    const { url: path, headers } = request;
    mock.requests.push({ path, body, authorization: headers.authorization });
    if (mock.needsKey && headers.authorization !== `Bearer ${KEY}`) return send(401, { error: { message: 'No.' } });
    if (path === '/v1/models') return send(200, { data: mock.models });
    if (!/^\/v1\/(chat\/)?completions$/.test(path)) return send(404, {});
    const fault = mock.faults.shift();
    if (fault === 'cut') return response.destroy();
    if (fault) return send(fault.status, fault.body, fault.headers);
    mock.mostAtOnce = Math.max(mock.mostAtOnce, ++atOnce);
    await new Promise((resolve) => setTimeout(resolve, mock.delayMs));
    atOnce--;
    const content = mock.answer(body.prompt ?? body.messages[0].content, body);
    const choice = body.messages ? { message: { content } } : { text: content };
    return send(200, { choices: [{ ...choice, finish_reason: 'stop' }], usage: { prompt_tokens: 9 } });
  });
  return Object.assign(mock, { url: `${server.url}/v1`, host: new URL(server.url).host, close: server.close });
}
