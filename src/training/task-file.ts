// What a model's folder holds of a user's own task: a module's items, and of a file's questions only hashes.
import * as z from 'zod';
import { parseJson } from '../model/documents';
import { readText, type ModelFiles } from '../model/sources/files';
import { outlineSchema, withoutSketches, type OwnTask } from '../tasks/own/outline';
import { addTrainedHashes, trainedHashes } from '../tasks/own/trained-questions';
import { addOwnTask, ownTaskOf, type TaskName } from '../tasks/registry';
import { tryJson } from '../text/records';
import { textFiles, type ModelBytes } from './setup';

const TASK_FILE = 'task.json';
const FORMAT = 'lengthwise-task';
const SETTINGS_FILES = ['recipe.json', 'tuning.json'];
/** It has every test's questions and answers. */
export const TUNING_STUDY_FILE = 'tuning.study.json';

const hashesSchema = z.object({ task: z.string(), trained: z.array(z.string()) });

/** With all its questions. None for a built-in task. */
export function taskFile(task: TaskName): ModelBytes {
  const ownTask = ownTaskOf(task);
  return ownTask ? textFiles({ [TASK_FILE]: JSON.stringify({ format: FORMAT, version: 1, ...ownTask }) }) : {};
}

/** A model's files as they may be passed on. Unless `withQuestions`, they give away none of a question file. */
export function sharedFiles(files: ModelBytes, task: TaskName, withQuestions = false): ModelBytes {
  const hashes = withQuestions ? undefined : trainedHashes(task);
  if (!hashes) return { ...files, ...taskFile(task) };
  const texts = { [TASK_FILE]: JSON.stringify({ format: FORMAT, version: 2, task, trained: [...hashes].sort() }) };
  const settings = SETTINGS_FILES.filter((name) => name in files).map((name) => {
    const json = z.looseObject({ ownTask: outlineSchema }).parse(tryJson(new TextDecoder().decode(files[name])));
    return [name, `${JSON.stringify({ ...json, ownTask: withoutSketches(json.ownTask) }, undefined, 2)}\n`] as const;
  });
  const kept = Object.entries(files).filter(([name]) => name !== TUNING_STUDY_FILE);
  return { ...Object.fromEntries(kept), ...textFiles({ ...texts, ...Object.fromEntries(settings) }) };
}

/** Undefined for a file that has only hashes, which are then known, or that is another program's. */
export async function parseTaskFile(text: string): Promise<OwnTask | undefined> {
  const json = parseJson(TASK_FILE, text, z.looseObject({}));
  if (json.format !== FORMAT) return undefined;
  if (json.version === 2) {
    const { task, trained } = parseJson(TASK_FILE, text, hashesSchema);
    addTrainedHashes(task, trained);
    return undefined;
  }
  if (json.version !== 1) throw new Error(`${TASK_FILE} is from a later Lengthwise. Update to open it.`);
  const ownTask = (await import('../tasks/own/assemble')).parseOwnTask(json);
  if (!ownTask) throw new Error(`${TASK_FILE} is damaged.`);
  return ownTask;
}

/** Makes the task in a model's folder known. */
export async function readTaskFile(files: ModelFiles): Promise<void> {
  const ownTask = files.sizes.has(TASK_FILE) && (await parseTaskFile(await readText(files, TASK_FILE)));
  if (ownTask) addOwnTask(ownTask);
}
