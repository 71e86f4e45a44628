import { statSync } from 'node:fs';
import type { Bits } from '../engine/model/matrix';
import { inspectCheckpoint, type MemoryLimit } from '../engine/sources/checkpoint';
import type { ModelFiles } from '../engine/sources/files';
import { isHubId } from '../engine/sources/hub';
import { blameInput } from './errors';
import { cachedSnapshot } from './hub-cache';
import { modelFolder, type ModelFolder } from './model-folder';

/** A folder that holds a runnable checkpoint: the one named, or a Hub model's snapshot. */
export function findModel(
  model: string,
  bits: Bits,
  limit: MemoryLimit,
  onProgress: (line: string) => void,
): Promise<ModelFolder> {
  const inspect = (files: ModelFiles) => inspectCheckpoint(files, bits, limit);
  return blameInput(`Cannot load ${model}`, async () => {
    const stats = statSync(model, { throwIfNoEntry: false });
    if (!stats && isHubId(model)) return cachedSnapshot(model, inspect, onProgress);
    if (!stats) throw new Error('It is neither a folder nor a Hub id of the form owner/name.');
    if (!stats.isDirectory()) throw new Error('It is a file. Give the folder that holds config.json.');
    const folder = modelFolder(model);
    await inspect(folder);
    return folder;
  });
}
