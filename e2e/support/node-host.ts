import { join } from 'node:path';
import { MODELS_DIRECTORY } from '../../src/cli/installed';
import { localEngine } from '../../src/cli/machine';
import { modelFolder } from '../../src/cli/model-folder';
import { blobsOf } from '../../src/model/sources/files';
import { Host } from '../../src/jobs/host';
import type { Store, Stored } from '../../src/jobs/store';

/** A host in this process. A model is the files of that name, or else built in. `engines` are those it has opened. */
export function nodeHost(models: Record<string, Record<string, Uint8Array<ArrayBuffer>>> = {}) {
  const engines: ReturnType<typeof localEngine>[] = [];
  const sources = new Map();
  const sourceOf = (name: string) =>
    name in models
      ? { kind: 'folder', name, files: blobsOf(models[name]) }
      : { kind: 'files', name, files: modelFolder(join(MODELS_DIRECTORY, name)) };
  const machine = {
    openEngine: () => engines[engines.push(localEngine('Node has no WebGPU.')) - 1],
    async find({ experiment: { model } }) {
      const key = models[model] ?? model;
      return { source: sources.get(key) ?? sources.set(key, sourceOf(model)).get(key) };
    },
  };
  return Object.assign(new Host(machine), { engines });
}

/** As the browser's database behaves. `crash` gives the store as a new tab would find it. */
export function memoryStore(all = new Map<string, Stored>()): Store & { crash(): ReturnType<typeof memoryStore> } {
  const locks = new Set<string>();
  return {
    crash: () => memoryStore(structuredClone(all)),
    lock: async (id) => (locks.has(id) ? undefined : (locks.add(id), () => void locks.delete(id))),
    entry: async (id) => all.get(id)?.entry,
    read: async (id) => structuredClone(all.get(id)!),
    list: async () => [...all.values()].map(({ entry }) => ({ ...entry, isTaken: locks.has(entry.id) })).reverse(),
    delete: async (id) => void all.delete(id),
    async append(given, done) {
      const [batch, earlier] = [structuredClone(given), all.get(given.entry.id)];
      if (earlier?.entry.done !== done) throw new Error('It has changed.');
      const [results, activations] = ['results', 'activations'].map((list) => [
        ...(earlier?.[list] ?? []),
        ...batch[list],
      ]);
      all.set(batch.entry.id, { entry: batch.entry, head: batch.head ?? earlier?.head, results, activations });
    },
  };
}
