import { existsSync, readFileSync } from 'node:fs';
import { mkdir, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { verifiedDownload } from '../model/sources/download';
import type { ModelFiles } from '../model/sources/files';
import { hubFiles, withToken, type HubFiles } from '../model/sources/hub';
import { taggedFiles } from '../model/sources/file-names';
import { DEFAULT_HUB, splitHubId } from '../model/sources/model-id';
import { PATIENCE_MS, withPatience, type Fetch } from '../net/fetch';
import { transferLine } from '../text/units';
import { modelFolder, type ModelFolder } from './model-folder';
import { partialFile } from './partial-file';

const { env } = process;

export function hubEndpoint(): string {
  return env.HF_ENDPOINT || DEFAULT_HUB;
}

export function hubHome(): string {
  return env.HF_HOME || join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'huggingface');
}

function repositoryFolder(id: string): string {
  return join(
    env.HF_HUB_CACHE || env.HUGGINGFACE_HUB_CACHE || join(hubHome(), 'hub'),
    `models--${id.replace('/', '--')}`,
  );
}

/** Node's own fetch ignores the proxy variables. */
async function machineFetch(): Promise<Fetch> {
  const undici = await import('undici');
  const dispatcher = new undici.EnvHttpProxyAgent();
  const proxied: Fetch = (url, init) => undici.fetch(url, { ...init, dispatcher }) as unknown as Promise<Response>;
  const seconds = Number(env.HF_HUB_DOWNLOAD_TIMEOUT);
  return withToken(withPatience(proxied, seconds > 0 ? 1000 * Math.min(seconds, 86_400) : PATIENCE_MS), env.HF_TOKEN);
}

/**
 * The model's snapshot in the Hub cache that Python's tools use, downloaded if it is not there whole.
 * `inspect` throws for a model that cannot run, before its weights are fetched.
 */
export async function cachedSnapshot(
  id: string,
  inspect: (files: ModelFiles) => Promise<{ files: string[] }>,
  onProgress: (line: string) => void,
): Promise<ModelFolder> {
  const { repository: name, tag } = splitHubId(id);
  const repository = repositoryFolder(name);
  const ref = join(repository, 'refs', 'main');
  const cachedRevision = existsSync(ref) ? readFileSync(ref, 'utf8').trim() : undefined;
  const snapshotOf = (revision: string) =>
    taggedFiles(modelFolder(join(repository, 'snapshots', revision), id, revision), tag);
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
    remote = await hubFiles(id, hubEndpoint(), await machineFetch());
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
  const partial = await partialFile(blob);
  const start = performance.now();
  let bytes = 0;
  for await (const { length } of verifiedDownload(remote, file, partial)) {
    onProgress(`Downloading ${file}: ${transferLine((bytes += length), size, (performance.now() - start) / 1000)}`);
  }
  await rename(partial.path, blob);
}
