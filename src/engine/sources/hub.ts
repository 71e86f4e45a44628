import * as z from 'zod';
import type { ModelFiles } from './files';

export const DEFAULT_HUB = 'https://huggingface.co';

export type Fetch = (url: string, init?: { headers: Record<string, string> }) => Promise<Response>;

export interface HubFiles extends ModelFiles {
  revision: string;
  /** What the Hub's cache layout calls each file: its SHA-256 if it is a large file, else its git hash. */
  hashes: Map<string, string>;
}

const hash = z.string().regex(/^[0-9a-f]{40,64}$/);
const infoSchema = z.object({ sha: hash });
const treeSchema = z.array(
  z.object({ type: z.string(), path: z.string(), size: z.number(), oid: hash, lfs: z.object({ oid: hash }).nullish() }),
);

/** The request got no answer at all. */
export class Unreachable extends Error {}

export function isHubId(text: string): boolean {
  return /^\w[\w.-]*\/\w[\w.-]*$/.test(text);
}

/** Browsers and Node both drop the token on a redirect to another origin, such as the Hub's file storage. */
export function withToken(fetchUrl: Fetch, given = ''): Fetch {
  const token = given.trim();
  if (!/^[!-~]*$/.test(token)) throw new Error('The access token has a space or an odd character. Paste it again.');
  return (url, init) =>
    fetchUrl(url, { headers: { ...init?.headers, ...(token && { Authorization: `Bearer ${token}` }) } });
}

/** A repository's files, by default the top-level ones, pinned to one commit: by default, its main branch's latest. */
export async function hubFiles(
  id: string,
  endpoint: string,
  fetchUrl: Fetch = fetch,
  { recursive = false, revision: wanted }: { recursive?: boolean; revision?: string } = {},
): Promise<HubFiles> {
  if (!isHubId(id)) throw new Error('A Hub id has the form owner/name, such as Qwen/Qwen2.5-0.5B-Instruct.');
  const hub = endpoint.replace(/\/+$/, '');
  const ask = async <T>(path: string, schema: z.ZodType<T>) => {
    const response = await request(`${hub}/api/models/${id}${path}`, fetchUrl);
    const parsed = schema.safeParse(await response.json().catch(() => undefined));
    if (!parsed.success)
      throw new Error(`${new URL(hub).host} did not answer as a model hub does. Is a login page in the way?`);
    return parsed.data;
  };
  const revision = hash.safeParse(wanted).data ?? (await ask('', infoSchema)).sha;
  const entries = (await ask(`/tree/${revision}${recursive ? '?recursive=true' : ''}`, treeSchema)).filter(
    ({ type }) => type === 'file',
  );
  const sizes = new Map(entries.map(({ path, size }) => [path, size]));
  return {
    ...httpFiles(id, `${hub}/${id}/resolve/${revision}/`, sizes, fetchUrl),
    revision,
    hashes: new Map(entries.map(({ path, oid, lfs }) => [path, lfs?.oid ?? oid])),
  };
}

export function httpFiles(
  name: string,
  baseUrl: string,
  sizes: Map<string, number>,
  fetchUrl: Fetch = fetch,
): ModelFiles {
  return {
    name,
    sizes,
    async open(file, range) {
      const headers: Record<string, string> = range ? { Range: `bytes=${range.start}-${range.end - 1}` } : {};
      const response = await request(baseUrl + file.split('/').map(encodeURIComponent).join('/'), fetchUrl, headers);
      if (await isWebPage(response)) {
        throw new Error(`A web page came in place of ${file}. Is a login page or a filter in the way?`);
      }
      const { body, status } = response;
      if (!body) throw new Error(`${file} came back empty.`);
      // Some static hosts ignore ranges.
      const skipped = range && status !== 206 ? range.start : 0;
      return skipped ? body.pipeThrough(withoutFirst(skipped)) : body;
    },
  };
}

/** A filter or a login page answers with a whole page, and may not label it as one. */
async function isWebPage(response: Response): Promise<boolean> {
  if (response.status === 206) return false;
  if (response.headers.get('Content-Type')?.includes('text/html')) return true;
  const reader = response.clone().body?.getReader();
  const start = await reader?.read().catch(() => undefined);
  reader?.cancel().catch(() => undefined);
  return /^\s*<(!doctype html|html)/i.test(new TextDecoder().decode(start?.value?.subarray(0, 256)));
}

function withoutFirst(bytes: number): TransformStream<Uint8Array, Uint8Array> {
  return new TransformStream({
    transform(chunk, controller) {
      if (chunk.length > bytes) controller.enqueue(chunk.subarray(bytes));
      bytes = Math.max(0, bytes - chunk.length);
    },
  });
}

async function request(url: string, fetchUrl: Fetch, headers: Record<string, string> = {}): Promise<Response> {
  // A served folder has a relative address.
  const host = /^\w+:/.test(url) ? new URL(url).host : 'The local server';
  const response = await fetchUrl(url, { headers }).catch((cause: unknown) => {
    throw new Unreachable(`${host} cannot be reached. Check the connection, or use a model folder.`, { cause });
  });
  if (response.ok) return response;
  await response.body?.cancel();
  const reasons: Record<number, string | undefined> = {
    401: 'the model does not exist, or it is private or gated. Check the id, or give an access token',
    403: 'access to the model is refused. If it is gated, accept its terms on the Hub; else choose another, or use a model folder',
    404: 'there is no such model or file. Check the id',
    429: 'too many requests. Wait a minute, and try again',
  };
  throw new Error(`${host} answered ${response.status}: ${reasons[response.status] ?? 'try again later'}.`);
}
