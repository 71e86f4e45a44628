import { createHash } from 'node:crypto';
import { createWriteStream, existsSync, readFileSync, rmSync } from 'node:fs';
import { mkdir, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { DEFAULT_HUB, hubFiles, withToken, type Fetch, type HubFiles } from '../engine/sources/hub';
import type { ModelFiles } from '../engine/sources/files';
import { transferLine } from '../text/units';
import { INTERRUPTED } from './errors';
import { modelFolder, type ModelFolder } from './model-folder';

const { env } = process;

export function hubEndpoint(): string {
  return env.HF_ENDPOINT || DEFAULT_HUB;
}

function repositoryFolder(id: string): string {
  const home = env.HF_HOME || join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'huggingface');
  return join(env.HF_HUB_CACHE || env.HUGGINGFACE_HUB_CACHE || join(home, 'hub'), `models--${id.replace('/', '--')}`);
}

/** Node's own fetch ignores the proxy variables. */
async function machineFetch(): Promise<Fetch> {
  const undici = await import('undici');
  const dispatcher = new undici.EnvHttpProxyAgent();
  return withToken(
    (url, init) => undici.fetch(url, { ...init, dispatcher }) as unknown as Promise<Response>,
    env.HF_TOKEN,
  );
}

/**
 * The model's snapshot in the Hub cache that Python's tools use, downloaded if it is not there whole.
 * `inspect` throws for a model that cannot run, before its weights are fetched.
 */
export async function cachedSnapshot(
  id: string,
  inspect: (files: ModelFiles) => Promise<{ files: string[] }>,
  onProgress: (line: string) => void,
  recursive = false,
): Promise<ModelFolder> {
  const repository = repositoryFolder(id);
  const ref = join(repository, 'refs', 'main');
  const cachedRevision = existsSync(ref) ? readFileSync(ref, 'utf8').trim() : undefined;
  const snapshotOf = (revision: string) => modelFolder(join(repository, 'snapshots', revision), id, revision);
  const isOffline = /^(1|on|yes|true)$/i.test(env.HF_HUB_OFFLINE ?? '');
  const fromCache = async (otherwise: unknown) => {
    if (!cachedRevision) throw otherwise;
    const snapshot = snapshotOf(cachedRevision);
    await inspect(snapshot);
    return snapshot;
  };
  if (isOffline) return fromCache(new Error('It is not in the Hub cache, and HF_HUB_OFFLINE is set.'));

  let remote: HubFiles;
  try {
    remote = await hubFiles(id, hubEndpoint(), await machineFetch(), recursive);
  } catch (error) {
    return fromCache(error);
  }
  const { files } = await inspect(remote);
  const snapshot = join(repository, 'snapshots', remote.revision);
  for (const file of files.filter((name) => !existsSync(join(snapshot, name)))) {
    const blob = join(repository, 'blobs', remote.hashes.get(file) ?? file);
    if (!existsSync(blob)) await download(remote, file, blob, onProgress);
    const link = join(snapshot, file);
    await mkdir(dirname(link), { recursive: true });
    await rm(link, { force: true });
    // Windows may forbid links.
    await symlink(relative(dirname(link), blob), link).catch(() => rename(blob, link));
  }
  // A cache that is up to date may be read-only.
  if (cachedRevision !== remote.revision) {
    await mkdir(dirname(ref), { recursive: true });
    await writeFile(ref, remote.revision);
  }
  return snapshotOf(remote.revision);
}

/** Other tools trust this cache, so a file takes its name only once its hash is right. */
async function download(
  remote: HubFiles,
  file: string,
  blob: string,
  onProgress: (line: string) => void,
): Promise<void> {
  const size = remote.sizes.get(file) ?? 0;
  const expected = remote.hashes.get(file) ?? '';
  const hash = expected.length === 64 ? createHash('sha256') : createHash('sha1').update(`blob ${size}\0`);
  const partial = `${blob}.${process.pid}.incomplete`;
  const start = performance.now();
  let bytes = 0;
  async function* counted() {
    const reader = (await remote.open(file)).getReader();
    const next = () =>
      reader.read().catch((cause: unknown) => {
        throw new Error(`The download of ${file} broke off. Try again.`, { cause });
      });
    for (let { value } = await next(); value; { value } = await next()) {
      hash.update(value);
      bytes += value.length;
      onProgress(`Downloading ${file}: ${transferLine(bytes, size, (performance.now() - start) / 1000)}`);
      yield value;
    }
  }
  const abandon = () => {
    rmSync(partial, { force: true });
    process.exit(INTERRUPTED);
  };
  await mkdir(dirname(blob), { recursive: true });
  process.once('SIGINT', abandon);
  try {
    await pipeline(counted, createWriteStream(partial));
    if (hash.digest('hex') !== expected) throw new Error(`${file} arrived damaged. Try again.`);
    await rename(partial, blob);
  } finally {
    process.off('SIGINT', abandon);
    await rm(partial, { force: true });
  }
}
