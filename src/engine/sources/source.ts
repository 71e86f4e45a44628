import { blobFiles, type ModelFiles } from './files';
import { httpFiles, hubFiles, withToken } from './hub';

export type ModelSource =
  | { kind: 'hub'; name: string; endpoint: string; token?: string }
  /** Files that the page holds: a picked folder, or a model trained here. */
  | { kind: 'folder'; name: string; files: Record<string, Blob> }
  /** A folder that the command line serves. */
  | { kind: 'served'; name: string; url: string; sizes: Record<string, number>; revision?: string };

export async function filesOf(source: ModelSource): Promise<ModelFiles> {
  switch (source.kind) {
    case 'hub':
      return hubFiles(source.name, source.endpoint, withToken(fetch, source.token));
    case 'folder':
      return blobFiles(source.name, source.files);
    case 'served':
      return {
        ...httpFiles(source.name, source.url, new Map(Object.entries(source.sizes))),
        revision: source.revision,
      };
  }
}
