import { createReadStream, existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import { Readable } from 'node:stream';
import { ONNX_FOLDER, type ModelFiles } from '../model/sources/files';
import { snapshotAt } from '../model/sources/model-id';

export interface ModelFolder extends ModelFiles {
  path: string;
  pathOf(file: string): string;
}

/** The files at the top of a folder, and its ONNX export. Links are followed, since the Hub cache is made of them. */
export function modelFolder(path: string, name?: string, revision?: string): ModelFolder {
  const snapshot = snapshotAt(resolve(path).split(sep));
  const exportPath = join(path, ONNX_FOLDER);
  const exported = existsSync(exportPath) && statSync(exportPath).isDirectory() ? readdirSync(exportPath) : [];
  const files = [...readdirSync(path), ...exported.map((file) => `${ONNX_FOLDER}/${file}`)];
  return {
    ...folderOf(path, new Map(files.map((file) => [file, file]))),
    name: name ?? snapshot?.name ?? basename(resolve(path)),
    revision: revision ?? snapshot?.revision,
  };
}

/** Only those files of the folder, each under the name that it has in the map. */
export function folderOf(path: string, files: Map<string, string>): ModelFolder {
  const pathOf = (file: string) => join(path, files.get(file) ?? file);
  const sizes = new Map<string, number>();
  for (const file of files.keys()) {
    const stats = statSync(pathOf(file), { throwIfNoEntry: false });
    if (stats?.isFile()) sizes.set(file, stats.size);
  }
  return {
    path,
    pathOf,
    name: basename(resolve(path)),
    sizes,
    open(file, range) {
      const stream = createReadStream(pathOf(file), {
        start: range?.start,
        end: range && range.end - 1,
        highWaterMark: 2 ** 20,
      });
      return Promise.resolve(Readable.toWeb(stream) as ReadableStream<Uint8Array>);
    },
  };
}
