import * as z from 'zod';
import { Silence, withPatience, type Fetch } from '../../net/fetch';
import { ONNX_FOLDER, type ModelFiles } from './files';
import { taggedFiles } from './file-names';
import { isHubId, splitHubId } from './model-id';
import { Denied, HubDown, Passing, Unreachable } from './refusals';

export interface HubFiles extends ModelFiles {
  revision: string;
  /** What the Hub's cache layout calls each file: its SHA-256 if it is a large file, else its git hash. */
  hashes: Map<string, string>;
}

const hash = z.string().regex(/^[0-9a-f]{40,64}$/);
/** As the Hub lists a gated model's files to those without access. */
const MASK = /^\*+$/;
const listedHash = hash.or(z.string().regex(MASK));
const infoSchema = z.object({
  sha: hash,
  cardData: z
    .object({ base_model: z.string().or(z.array(z.string())) })
    .optional()
    .catch(undefined),
});
const treeSchema = z.array(
  z.object({
    type: z.string(),
    path: z.string(),
    size: z.number(),
    oid: listedHash,
    lfs: z.object({ oid: listedHash }).nullish(),
  }),
);

const REFUSALS: Record<number, string | undefined> = {
  401: 'the model does not exist, or it is private or gated. Check the id, or give an access token',
  403: 'access to the model is refused. If it is gated, accept its terms on the Hub; else choose another, or use a model folder',
  404: 'there is no such model or file. Check the id',
};
const FILE_HOSTS =
  'The Hub sends its files from other hosts. If a firewall or a filter is in the way, allow huggingface.co, hf.co and ' +
  'their subdomains at every depth, such as us.aws.cdn.hf.co.';

/** Node and today's browsers drop the token on a redirect to another origin, such as the Hub's file storage. */
export function withToken(fetchUrl: Fetch, given = ''): Fetch {
  const token = given.trim();
  if (!/^[!-~]*$/.test(token)) throw new Error('The access token has a space or an odd character. Paste it again.');
  return (url, init) =>
    fetchUrl(url, { ...init, headers: { ...init?.headers, ...(token && { Authorization: `Bearer ${token}` }) } });
}

/** A repository's top-level files and its ONNX export, pinned to one commit: by default, its main branch's latest. */
export async function hubFiles(
  id: string,
  endpoint: string,
  fetchUrl: Fetch = withPatience(fetch),
  { revision: wanted }: { revision?: string } = {},
): Promise<HubFiles> {
  if (!isHubId(id)) throw new Error('A Hub id has the form owner/name, such as Qwen/Qwen2.5-0.5B-Instruct.');
  const { repository, tag } = splitHubId(id);
  const hub = endpoint.replace(/\/+$/, '');
  const ask = <T>(path: string, schema: z.ZodType<T>) =>
    askHub(`${hub}/api/models/${repository}${path}`, fetchUrl, schema);
  const { sha: revision, cardData } = infoSchema.safeParse({ sha: wanted }).data ?? (await ask('', infoSchema));
  const top = await ask(`/tree/${revision}`, treeSchema);
  const hasExport = top.some(({ type, path }) => type === 'directory' && path === ONNX_FOLDER);
  const deep = hasExport ? await ask(`/tree/${revision}?recursive=true`, treeSchema) : [];
  const exported = deep.filter(({ path }) => path.startsWith(`${ONNX_FOLDER}/`));
  const entries = [...top, ...exported].filter(({ type }) => type === 'file');
  const sizes = new Map(entries.map(({ path, size }) => [path, size]));
  const hashes = new Map(entries.map(({ path, oid, lfs }) => [path, lfs?.oid ?? oid]));
  if ([...hashes.values()].some((listed) => MASK.test(listed))) {
    throw new Error('It is gated. Sign in to the Hub and accept its terms, and give an access token of that account.');
  }
  // A fine-tune's card names its base, which is another model.
  const isOriginal = (base: string) => isHubId(base) && repository.includes(base.split('/')[1]);
  const original = [cardData?.base_model ?? []].flat().find(isOriginal);
  const files = httpFiles(id, `${hub}/${repository}/resolve/${revision}/`, sizes, fetchUrl, FILE_HOSTS);
  return taggedFiles({ ...files, revision, hashes, original }, tag);
}

async function askHub<T>(url: string, fetchUrl: Fetch, schema: z.ZodType<T>): Promise<T> {
  const { host } = new URL(url);
  const unreachable = (cause: unknown) =>
    new HubDown(
      `${host} cannot be reached${because(cause)}. Check the connection and try again, or use a model folder.`,
      { cause },
    );
  const json = await askingTwice<unknown>(async () =>
    (await request(url, fetchUrl, {}, unreachable)).json().catch((cause: unknown) => {
      if (!(cause instanceof SyntaxError)) throw unreachable(cause);
    }),
  );
  const parsed = schema.safeParse(json);
  if (!parsed.success) throw new Passing(`${host} did not answer as a model hub does. Is a login page in the way?`);
  return parsed.data;
}

export function httpFiles(
  name: string,
  baseUrl: string,
  sizes: Map<string, number>,
  fetchUrl: Fetch = withPatience(fetch),
  advice = 'Is the server still running?',
): ModelFiles {
  return {
    name,
    sizes,
    async open(file, range) {
      const unreachable = (cause: unknown) =>
        new Unreachable(`${file} cannot be fetched${because(cause)}. ${advice}`, { cause });
      const headers: Record<string, string> = range ? { Range: `bytes=${range.start}-${range.end - 1}` } : {};
      const url = baseUrl + file.split('/').map(encodeURIComponent).join('/');
      const { response, body, start } = await askingTwice(async () => {
        const response = await request(url, fetchUrl, headers, unreachable);
        const { body } = response;
        if (!body) throw new Error(`${file} came back empty.`);
        // Not from a clone of the response: Chromium would then take the whole file in, however slowly it is read.
        const reader = body.getReader();
        const { value: start = new Uint8Array() } = await reader.read().catch((cause: unknown) => {
          throw unreachable(cause);
        });
        reader.releaseLock();
        return { response, body, start };
      });
      if (isWebPage(response, start)) {
        await body.cancel();
        throw new Passing(`A web page came in place of ${file}. Is a login page or a filter in the way? ${advice}`);
      }
      // Some static hosts ignore ranges.
      return body.pipeThrough(rejoined(start, range && response.status !== 206 ? range.start : 0));
    },
  };
}

/** A filter or a login page answers with a whole page, and may not label it as one. */
function isWebPage({ status, headers }: Response, start: Uint8Array): boolean {
  if (status === 206) return false;
  if (headers.get('Content-Type')?.includes('text/html')) return true;
  return /^\s*<(!doctype html|html)/i.test(new TextDecoder().decode(start.subarray(0, 256)));
}

/** Puts `start` back before a stream, and drops the first `skipped` bytes of the two. */
function rejoined(start: Uint8Array, skipped: number): TransformStream<Uint8Array, Uint8Array> {
  const transform = (chunk: Uint8Array, controller: TransformStreamDefaultController<Uint8Array>) => {
    if (chunk.length > skipped) controller.enqueue(chunk.subarray(skipped));
    skipped = Math.max(0, skipped - chunk.length);
  };
  return new TransformStream({ start: (controller) => transform(start, controller), transform });
}

const because = (cause: unknown) => (cause instanceof Silence ? `: ${cause.message}` : '');

/** A host that says nothing is asked once more. */
function askingTwice<T>(ask: () => Promise<T>): Promise<T> {
  return ask().catch((error: unknown) => {
    if (error instanceof Unreachable && error.cause instanceof Silence) return ask();
    throw error;
  });
}

async function request(
  url: string,
  fetchUrl: Fetch,
  headers: Record<string, string>,
  unreachable: (cause: unknown) => Error,
): Promise<Response> {
  const response = await fetchUrl(url, { headers }).catch((cause: unknown) => Promise.reject(unreachable(cause)));
  if (response.ok) return response;
  await response.body?.cancel();
  // A served folder has a relative address.
  const answered = `${/^\w+:/.test(url) ? new URL(url).host : 'The local server'} answered ${response.status}`;
  const refusal = REFUSALS[response.status];
  if (refusal) throw new Denied(`${answered}: ${refusal}.`);
  const wait = 'too many requests. The Hub counts them by five minutes, so wait that long, and try again';
  throw new Passing(`${answered}: ${response.status === 429 ? wait : 'try again later'}.`);
}
