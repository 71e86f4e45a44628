import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';

export const REVISION = 'c0ffee'.padEnd(40, '0');

export async function listen(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    server,
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
}

function treeEntry([path, bytes]) {
  const oid = createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
  const lfs = path.endsWith('.safetensors') ? { oid: createHash('sha256').update(bytes).digest('hex') } : undefined;
  return { type: 'file', path, size: bytes.length, oid, lfs };
}

/**
 * The Hub's URL layout, with CORS, ranges, and files redirected to a second origin.
 * `weights` says what becomes of a whole weights download: served, stalled halfway, cut halfway, or corrupted.
 */
export async function mockHub(repositories) {
  const hub = { requests: [], weightDownloads: 0, weights: 'serve', url: '', close() {} };
  const cors = { 'Access-Control-Allow-Origin': '*', 'Cache-Control': 'no-store' };

  const storage = await listen((request, response) => {
    const [, owner, name, file] = request.url.split('/');
    const bytes = repositories[`${owner}/${name}`][file];
    const range = /^bytes=0-(\d+)$/.exec(request.headers.range ?? '');
    if (range) {
      const headers = { ...cors, 'Content-Range': `bytes 0-${range[1]}/${bytes.length}` };
      return response.writeHead(206, headers).end(bytes.subarray(0, Number(range[1]) + 1));
    }
    response.writeHead(200, { ...cors, 'Content-Length': bytes.length });
    if (!file.endsWith('.safetensors')) return response.end(bytes);
    hub.weightDownloads++;
    if (hub.weights === 'serve') return response.end(bytes);
    if (hub.weights === 'corrupt') return response.end(Buffer.from(bytes).fill(1, bytes.length - 8));
    response.write(bytes.subarray(0, bytes.length / 4));
    setTimeout(
      () =>
        response.write(
          bytes.subarray(bytes.length / 4, bytes.length / 2),
          () => hub.weights === 'cut' && response.destroy(),
        ),
      700,
    );
  });

  const site = await listen((request, response) => {
    hub.requests.push(request.url);
    const [, id, rest] = /^(?:\/api\/models)?\/([^/]+\/[^/]+)(.*)$/.exec(request.url) ?? [];
    const files = repositories[id];
    const file = rest?.replace(`/resolve/${REVISION}/`, '');
    if (!files) response.writeHead(401, cors).end();
    else if (rest === '') response.writeHead(200, cors).end(JSON.stringify({ id, sha: REVISION }));
    else if (rest === `/tree/${REVISION}`)
      response.writeHead(200, cors).end(JSON.stringify(Object.entries(files).map(treeEntry)));
    else if (files[file]) response.writeHead(302, { ...cors, Location: `${storage.url}/${id}/${file}` }).end();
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
    const target = connect(Number(request.url.split(':')[1]), '127.0.0.1', () => {
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(target).pipe(client);
    });
    for (const socket of [client, target]) socket.on('error', () => socket.destroy());
  });
  return proxy;
}
