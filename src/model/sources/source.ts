import { withPatience } from '../../net/fetch';
import type { DownloadStash } from './download-stash';
import { blobFiles, blobsOf, type ModelFiles } from './files';

/** A model that a server runs. */
export interface EndpointSource {
  kind: 'endpoint';
  name: string;
  url: string;
  key?: string;
}

export type ModelSource =
  | EndpointSource
  /** Without a `revision`, the one that is kept in this browser, or else the latest. */
  | { kind: 'hub'; name: string; endpoint: string; token?: string; revision?: string }
  /** Files that the page holds: a picked folder, or a model saved here. */
  | { kind: 'folder'; name: string; files: Record<string, Blob> }
  /** The same, for an engine in another process, which a blob cannot reach. */
  | { kind: 'bytes'; name: string; files: Parameters<typeof blobsOf>[0] }
  /** Files that an engine in the same thread reads where they are. */
  | { kind: 'files'; name: string; files: ModelFiles }
  /** A folder that the command line serves. */
  | { kind: 'served'; name: string; url: string; sizes: Record<string, number>; revision?: string };

export async function filesOf(source: ModelSource, stash?: DownloadStash): Promise<ModelFiles> {
  switch (source.kind) {
    case 'hub': {
      // The first picture needs neither.
      const [{ hubFiles, withToken }, { verifiedFiles }] = await Promise.all([import('./hub'), import('./download')]);
      const files = await hubFiles(source.name, source.endpoint, withToken(withPatience(fetch), source.token), source);
      return verifiedFiles(files, (file) => stash?.of(files.hashes.get(file) ?? '', files.sizes.get(file) ?? 0));
    }
    case 'endpoint':
      throw new Error('An endpoint has no files.');
    case 'folder':
      return blobFiles(source.name, source.files);
    case 'bytes':
      return blobFiles(source.name, blobsOf(source.files));
    case 'files':
      return source.files;
    case 'served': {
      const { httpFiles } = await import('./hub');
      return {
        ...httpFiles(source.name, source.url, new Map(Object.entries(source.sizes))),
        revision: source.revision,
      };
    }
  }
}
