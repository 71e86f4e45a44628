import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import sirv from 'sirv';
import type { HostSettings } from '../experiment/host';
import type { ModelFolder } from './model-folder';

export interface ServerOptions {
  appDirectory: string;
  /** 0 takes any free port. */
  port: number;
  hub: string;
  folder?: ModelFolder;
}

export interface AppServer {
  url: string;
  settings: HostSettings;
  close(): void;
}

const MODEL_PATH = '/model/';
const CHECKPOINT_FILE = /^[^.].*\.(json|jinja|safetensors|gguf)$/;
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;

/** Serves the built app and, if given, one model folder's checkpoint files. It listens on loopback only. */
export async function serveApp({ appDirectory, port, hub, folder }: ServerOptions): Promise<AppServer> {
  const app = sirv(appDirectory, { etag: true });
  const modelFiles = folder && sirv(folder.path, { dev: true, extensions: [] });
  const sizes = new Map([...(folder?.sizes ?? [])].filter(([file]) => CHECKPOINT_FILE.test(file)));
  const modelPaths = new Map([...sizes.keys()].map((file) => [MODEL_PATH + encodeURIComponent(file), file]));
  const settings: HostSettings = {
    hub,
    folder: folder && {
      kind: 'served',
      name: folder.name,
      revision: folder.revision,
      url: MODEL_PATH,
      sizes: Object.fromEntries(sizes),
    },
  };

  const server = createServer((request: IncomingMessage, response: ServerResponse) => {
    // Threads need the page to be cross-origin isolated.
    response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
    response.setHeader('Cross-Origin-Embedder-Policy', 'require-corp');
    response.setHeader('Cache-Control', 'no-cache');
    const modelFile = modelPaths.get(request.url ?? '');
    // Another site could point its own name at this port, and read the folder.
    if (!LOOPBACK_HOST.test(request.headers.host ?? '')) response.writeHead(403).end('Open this page as localhost.');
    else if (request.url === '/settings.json') {
      response.writeHead(200, { 'Content-Type': 'application/json' }).end(JSON.stringify(settings));
    } else if (modelFiles && modelFile)
      modelFiles(Object.assign(request, { url: `/${encodeURI(modelFile)}` }), response);
    else app(request, response);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    settings,
    close: () => server.close().closeAllConnections(),
  };
}
