import { ADAPTER_CONFIG } from '../../model/sources/adapter-config';
import { snapshotAt } from '../../model/sources/model-id';
import type { ModelSource } from '../../model/sources/source';
import { shortName } from '../../runs/models/listed';

/** The checkpoint in a picked folder: the files beside its shallowest config or GGUF file, so that a parent folder will do. */
export function pickedFolder(files: readonly File[]): ModelSource {
  const folderOf = (file: File) => file.webkitRelativePath.split('/').slice(0, -1);
  const byDepth = [...files].sort((a, b) => folderOf(a).length - folderOf(b).length);
  const path = folderOf(
    byDepth.find(({ name }) => name === 'config.json' || name === ADAPTER_CONFIG || name.endsWith('.gguf')) ??
      byDepth[0],
  );
  const beside = files.filter((file) => folderOf(file).join('/') === path.join('/'));
  return {
    kind: 'folder',
    // Without its owner, or it would pass for the Hub's model when the folder is gone.
    name: shortName(snapshotAt(path)?.name ?? path.at(-1) ?? 'folder'),
    files: Object.fromEntries(beside.map((file) => [file.name, file])),
  };
}
