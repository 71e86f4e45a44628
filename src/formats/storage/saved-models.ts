import type { DBSchema } from 'idb';
import { parseTuning, type Tuning } from '../../experiments/tuning';
import { parseRecipe, type Recipe } from '../../training/recipe';
import { namedStore } from './named-store';
import { messageOf } from '../../text/errors';

/** A model that was trained in this browser, or a small folder that was picked. docs/formats.md describes the database. */
export interface SavedModel {
  name: string;
  savedAt: number;
  recipe?: Recipe;
  /** If it is an adapter that was tuned here. */
  tuning?: Tuning;
  isFolder?: true;
  /** Why it cannot be run. It is not stored. */
  problem?: string;
  files: Record<string, Blob>;
}

interface Schema extends DBSchema {
  models: { key: string; value: Omit<SavedModel, 'files'> & { files: Record<string, Blob | ArrayBuffer> } };
}

const withDatabase = namedStore<Schema>('lengthwise-trained', 1, 'models');

/** Oldest first. */
export async function listSavedModels(): Promise<SavedModel[]> {
  const models = await withDatabase((database) => database.getAll('models'));
  return models.map(readModel).sort((a, b) => a.savedAt - b.savedAt);
}

/** One whose recipe cannot be read is still listed, so that it can be exported or deleted. */
function readModel({ recipe, tuning, files, ...model }: Schema['models']['value']): SavedModel {
  const blobs = Object.entries(files).map(
    ([name, content]) => [name, content instanceof Blob ? content : new Blob([content])] as const,
  );
  const listed = { ...model, files: Object.fromEntries(blobs) };
  try {
    return { ...listed, recipe: recipe && parseRecipe(recipe), tuning: tuning && parseTuning(tuning) };
  } catch (error) {
    return { ...listed, problem: messageOf(error) };
  }
}

/** Never replaces a model: a name that is taken gets a number. */
export async function saveModel(model: Omit<SavedModel, 'savedAt'>): Promise<SavedModel> {
  // Safari's private windows store no blobs.
  return add(model, model.files).catch(async () => {
    const buffers = Object.entries(model.files).map(async ([name, blob]) => [name, await blob.arrayBuffer()] as const);
    return add(model, Object.fromEntries(await Promise.all(buffers)));
  });
}

function add(model: Omit<SavedModel, 'savedAt'>, files: Schema['models']['value']['files']): Promise<SavedModel> {
  return withDatabase(async (database) => {
    const { store, done } = database.transaction('models', 'readwrite');
    const taken = await store.getAllKeys();
    let { name } = model;
    for (let copy = 2; taken.includes(name); copy++) name = `${model.name}-${copy}`;
    const saved = { ...model, name, savedAt: Date.now() };
    await Promise.all([store.add({ ...saved, files }), done]);
    return saved;
  });
}

/** It takes the place of an earlier folder of that name, and never of a trained model. */
export function keepFolder(folder: Omit<SavedModel, 'savedAt'>): Promise<void> {
  return withDatabase(async (database) => {
    const { store, done } = database.transaction('models', 'readwrite');
    const earlier = await store.get(folder.name);
    await Promise.all([
      (!earlier || earlier.isFolder) && store.put({ ...folder, isFolder: true, savedAt: Date.now() }),
      done,
    ]);
  });
}

export function deleteSavedModel(name: string): Promise<void> {
  return withDatabase((database) => database.delete('models', name));
}
