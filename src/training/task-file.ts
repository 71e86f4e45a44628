// A model that was trained on a user's own task carries that task's items, so it runs anywhere, and with no code.
import * as z from 'zod';
import { parseJson } from '../model/documents';
import { readText, type ModelFiles } from '../model/sources/files';
import { addOwnTask, ownTaskOf, type TaskName } from '../tasks/registry';
import { textFiles, type ModelBytes } from './course';

const TASK_FILE = 'task.json';
const FORMAT = { format: 'lengthwise-task', version: 1 };

/** None for a built-in task. */
export function taskFile(task: TaskName): ModelBytes {
  const own = ownTaskOf(task);
  return own ? textFiles({ [TASK_FILE]: JSON.stringify({ ...FORMAT, ...own }) }) : {};
}

export async function readTaskFile(files: ModelFiles): Promise<void> {
  if (!files.sizes.has(TASK_FILE)) return;
  const json = parseJson(TASK_FILE, await readText(files, TASK_FILE), z.looseObject({}));
  if (json.format !== FORMAT.format) return;
  if (json.version !== FORMAT.version) throw new Error(`${TASK_FILE} is from a later Lengthwise. Update to open it.`);
  const own = (await import('../tasks/own/assemble')).parseOwnTask(json);
  if (!own) throw new Error(`${TASK_FILE} is damaged.`);
  addOwnTask(own);
}
