import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, dirname } from 'node:path';
import sirv from 'sirv';
import { CHECKPOINT_FILE } from '../model/sources/files';
import type { PageSettings, ServedFolder } from '../jobs/page-settings';
import { tuningIn } from '../experiments/tuning';
import type { Served } from './find-model';
import type { ModelFolder } from './model-folder';

export interface ServerOptions extends Served {
  appDirectory: string;
  /** 0 takes any free port. */
  port: number;
  hub: string;
  questionHosts?: PageSettings['questionHosts'];
  idle?: boolean;
}

export interface AppServer {
  url: string;
  settings: PageSettings;
  close(): void;
}

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;

type Handler = (request: IncomingMessage, response: ServerResponse) => void;

/** How the page is told of a folder's checkpoint files, under `url`. */
export function servedFolder({ name, revision, sizes }: ModelFolder, url: string): ServedFolder {
  return {
    kind: 'served',
    name,
    revision,
    url,
    sizes: Object.fromEntries([...sizes].filter(([file]) => CHECKPOINT_FILE.test(file))),
  };
}

/** What the page is told of its model, whose folders lie under `root`. */
export async function modelSettings({ builtIn, recipe, folder, adapter }: Served, root: string) {
  return {
    builtIn,
    recipe,
    folder: folder && servedFolder(folder, `${root}model/`),
    adapter: adapter && servedFolder(adapter, `${root}adapter/`),
    tuning: adapter && (await tuningIn(adapter)),
  } satisfies Partial<PageSettings>;
}

/** A handler for each file. */
function routesOf(folder?: ModelFolder, source?: ServedFolder): [string, Handler][] {
  if (!folder || !source) return [];
  return Object.keys(source.sizes).map((file) => {
    const path = folder.pathOf(file);
    const send = sirv(dirname(path), { dev: true, extensions: [] });
    return [
      source.url + file.split('/').map(encodeURIComponent).join('/'),
      (request, response) => send(Object.assign(request, { url: `/${encodeURI(basename(path))}` }), response),
    ];
  });
}

/** Serves the built app and, if given, the checkpoint files of a model and an adapter. It listens on loopback only. */
export async function serveApp({
  appDirectory,
  port,
  hub,
  questionHosts,
  idle,
  ...served
}: ServerOptions): Promise<AppServer> {
  const app = sirv(appDirectory, { etag: true });
  const settings: PageSettings = { hub, questionHosts, idle, ...(await modelSettings(served, '/')) };
  const routes = new Map([...routesOf(served.folder, settings.folder), ...routesOf(served.adapter, settings.adapter)]);

  const server = createServer((request: IncomingMessage, response: ServerResponse) => {
    // Threads need the page to be cross-origin isolated.
    response.setHeader('Cross-Origin-Opener-Policy', 'same-origin');
    response.setHeader('Cross-Origin-Embedder-Policy', 'require-corp');
    response.setHeader('Cache-Control', 'no-cache');
    // Another site could point its own name at this port, and read the folder.
    if (!LOOPBACK_HOST.test(request.headers.host ?? '')) response.writeHead(403).end('Open this page as localhost.');
    else if (request.url === '/settings.json') {
      response.writeHead(200, { 'Content-Type': 'application/json' }).end(JSON.stringify(settings));
    } else (routes.get(request.url ?? '') ?? app)(request, response);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    settings,
    close: () => server.close().closeAllConnections(),
  };
}
