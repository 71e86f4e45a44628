import { ADAPTER_CONFIG } from '../../model/sources/adapter-config';
import { blobFiles, ONNX_FOLDER, unnamedGgufs } from '../../model/sources/files';
import { snapshotAt } from '../../model/sources/model-id';
import type { ModelSource } from '../../model/sources/source';
import { shortName } from '../../experiments/models/listed';

/** The checkpoint in a picked folder: the files beside its shallowest config or GGUF file, so that a parent folder will do. */
export async function pickedFolder(files: readonly File[]): Promise<ModelSource> {
  const folderOf = (file: File) => file.webkitRelativePath.split('/').slice(0, -1);
  const byDepth = [...files].sort((a, b) => folderOf(a).length - folderOf(b).length);
  const path = folderOf(
    byDepth.find(({ name }) => name === 'config.json' || name === ADAPTER_CONFIG || name.endsWith('.gguf')) ??
      byDepth[0],
  );
  const filesIn = (...within: string[]) =>
    files
      .filter((file) => folderOf(file).join('/') === [...path, ...within].join('/'))
      .map((file) => [[...within, file.name].join('/'), file] as const);
  const found = Object.fromEntries([...filesIn(), ...filesIn(ONNX_FOLDER)]);
  for (const [name, file] of await unnamedGgufs(blobFiles('', found))) found[name] = found[file];
  // Without its owner, or it would pass for the Hub's model when the folder is gone.
  return { kind: 'folder', name: shortName(snapshotAt(path)?.name ?? path.at(-1) ?? 'folder'), files: found };
}
