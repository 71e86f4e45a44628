import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { connect, type AddressInfo } from 'node:net';

export const REVISION = 'c0ffee'.padEnd(40, '0');
export const TOKEN = 'hf_letMeIn';
const WEIGHTS = /\.(safetensors|gguf|onnx)$/;

export async function listen(handler: RequestListener) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    server,
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}

function treeEntry([path, bytes]: [string, Buffer], isMasked: boolean) {
  const oid = createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
  const sha256 = () => (isMasked ? '*'.repeat(64) : createHash('sha256').update(bytes).digest('hex'));
  const lfs = WEIGHTS.test(path) ? { oid: sha256() } : undefined;
  return { type: 'file', path, size: bytes.length, oid, lfs };
}

function treeOf(files: Record<string, Buffer>, isRecursive: boolean, isMasked: boolean) {
  const folders = new Set(Object.keys(files).flatMap((path) => path.split('/').slice(0, -1)));
  const listed = Object.entries(files).filter(([path]) => isRecursive || !path.includes('/'));
  return [
    ...[...folders].map((path) => ({ type: 'directory', path, size: 0, oid: REVISION })),
    ...listed.map((file) => treeEntry(file, isMasked)),
  ];
}

/**
 * The Hub's URL layout, with CORS, ranges, and files redirected to a second origin.
 * `weights` says what becomes of a weights download: "serve", "corrupt", "long", "page" (a login page), or halfway
 * through "stall", "cut" (once) or "drop" (cut, and down from then on). `status` is sent in place of any file.
 * The files of a repository whose name starts with "gated" need `TOKEN`. One whose name ends with "-ONNX" is an
 * export of the one without.
 */
export async function mockHub(repositories: Partial<Record<string, Record<string, Buffer>>>) {
  const hub = {
    requests: [] as string[],
    /** The Authorization headers that each origin was sent. */
    authorizations: { site: new Set<string>(), storage: new Set<string>() },
    weightDownloads: 0,
    /** Where each download that went on from an earlier one started. */
    resumedAt: [] as number[],
    weights: 'serve',
    status: 0,
  };
  const cors = {
    'Access-Control-Allow-Origin': '*',
    'Access-Control-Allow-Headers': 'authorization, range',
    'Cache-Control': 'no-store',
  };
  const origin = (name: keyof typeof hub.authorizations, handler: RequestListener) =>
    listen((request, response) => {
      if (request.headers.authorization) hub.authorizations[name].add(request.headers.authorization);
      if (request.method === 'OPTIONS') response.writeHead(204, cors).end();
      else handler(request, response);
    });

  const storage = await origin('storage', ({ url = '', headers }, response) => {
    const [, owner, name, ...path] = url.split('/');
    const file = path.join('/');
    const bytes = repositories[`${owner}/${name}`]?.[file] ?? Buffer.of();
    const range = /^bytes=(\d+)-(\d+)$/.exec(headers.range ?? '');
    if (hub.weights === 'down') return response.destroy();
    if (hub.weights === 'page' && WEIGHTS.test(file))
      return response.writeHead(200, cors).end('<!DOCTYPE html><title>Sign in</title>');
    if (range) {
      if (Number(range[1]) > 0 && Number(range[2]) === bytes.length - 1) hub.resumedAt.push(Number(range[1]));
      const part = bytes.subarray(Number(range[1]), Number(range[2]) + 1);
      return response
        .writeHead(206, { ...cors, 'Content-Range': `bytes ${range[1]}-${range[2]}/${bytes.length}` })
        .end(part);
    }
    if (hub.weights === 'long' && WEIGHTS.test(file))
      return response.writeHead(200, cors).end(Buffer.concat([bytes, bytes]));
    response.writeHead(200, { ...cors, 'Content-Length': bytes.length });
    if (!WEIGHTS.test(file)) return response.end(bytes);
    hub.weightDownloads++;
    if (hub.weights === 'serve') return response.end(bytes);
    if (hub.weights === 'corrupt') return response.end(Buffer.from(bytes).fill(1, bytes.length - 8));
    response.write(bytes.subarray(0, bytes.length / 4));
    const cut = () => {
      if (hub.weights !== 'stall') response.destroy();
      if (hub.weights === 'drop') hub.weights = 'down';
    };
    return setTimeout(
      () => response.write(bytes.subarray(bytes.length / 4, bytes.length / 2), () => setTimeout(cut, 300)),
      700,
    );
  });

  const site = await origin('site', ({ url = '', headers }, response) => {
    hub.requests.push(url);
    const [, id = '', rest = ''] = /^(?:\/api\/models)?\/([^/]+\/[^/]+)(.*)$/.exec(url) ?? [];
    const files = repositories[id];
    const file = rest.replace(`/resolve/${REVISION}/`, '');
    const isLocked = id.includes('/gated') && headers.authorization !== `Bearer ${TOKEN}`;
    const cardData = id.endsWith('-ONNX') ? { base_model: [id.replace('-ONNX', '')] } : {};
    if (!files) response.writeHead(401, cors).end();
    else if (rest === '') response.writeHead(200, cors).end(JSON.stringify({ id, sha: REVISION, cardData }));
    else if (rest.startsWith(`/tree/${REVISION}`))
      response.writeHead(200, cors).end(JSON.stringify(treeOf(files, rest.endsWith('?recursive=true'), isLocked)));
    else if (isLocked) response.writeHead(headers.authorization ? 403 : 401, cors).end();
    else if (hub.status) response.writeHead(hub.status, cors).end();
    else if (file in files) response.writeHead(302, { ...cors, Location: `${storage.url}/${id}/${file}` }).end();
    else response.writeHead(404, cors).end();
  });

  return Object.assign(hub, { url: site.url, close: () => [site, storage].forEach(({ close }) => close()) });
}

/** A tunnelling proxy that reaches loopback alone, and counts its tunnels. */
export async function mockProxy() {
  const { server, url, close } = await listen((_, response) => response.writeHead(405).end());
  const proxy = { url, close, tunnels: 0 };
  server.on('connect', (request, client) => {
    proxy.tunnels++;
    const target = connect(Number(request.url?.split(':')[1]), '127.0.0.1', () => {
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(target).pipe(client);
    });
    for (const socket of [client, target]) socket.on('error', () => socket.destroy());
  });
  return proxy;
}
