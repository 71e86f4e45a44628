// A model's folder never takes the place of a file that its own job did not write.
import { existsSync, readdirSync, realpathSync, rmdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { InputError } from './errors';
import { assertWritableFolder } from './output';

const WRITTEN =
  /^((adapter_|tokenizer_)?config|tokenizer|recipe|task|tuning(\.study)?)\.json$|^(adapter_)?model\.safetensors$/;
/** Beside one of these, it could not be told which model the folder is. */
const MODEL = /^(adapter_)?config\.json$|^tokenizer|\.(safetensors|gguf|onnx)$|^onnx$/i;
const WEIGHTS = /^(adapter_)?model\.safetensors$/;
const MEMBER_FOLDER = /^(arm-\d+-)?seed-\d+$/;

const namesIn = (folder: string) => (existsSync(folder) ? readdirSync(folder) : []);

const holdsModel = (folder: string) => namesIn(folder).some((name) => MODEL.test(name));

/** A model's files are written together, so without these a job has written nothing there. */
export const holdsWeights = (folder: string) => namesIn(folder).some((name) => WEIGHTS.test(name));

/** Before training. `written` are the folders that an earlier try wrote, and `base` is the model to tune. */
export function assertFree(root: string, folders: string[], written: string[], base?: string): void {
  for (const folder of [root, ...folders]) assertWritableFolder(folder);
  const advice = 'Choose another folder with --out.';
  if (base && [base, root].every(existsSync) && realpathSync(base) === realpathSync(root))
    throw new InputError(`${root} is the model to be tuned. ${advice}`);
  const members = namesIn(root).flatMap((name) => (MEMBER_FOLDER.test(name) ? join(root, name) : []));
  for (const folder of [root, ...members].filter((other) => !written.includes(other))) {
    if (holdsModel(folder)) throw new InputError(`${folder} already holds a model. ${advice}`);
    const taken = folders.includes(folder) && namesIn(folder).find((name) => WRITTEN.test(name));
    if (taken)
      throw new InputError(`${folder} already holds a file ${taken}, which the model would replace. ${advice}`);
  }
}

/** Only the files that training writes. */
export function removeModel(folder: string): void {
  for (const name of namesIn(folder)) if (WRITTEN.test(name)) rmSync(join(folder, name));
  if (MEMBER_FOLDER.test(basename(folder)) && existsSync(folder) && namesIn(folder).length === 0) rmdirSync(folder);
}
