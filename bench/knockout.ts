import { readFileSync } from 'node:fs';
import { knockoutCases, traceErrors, type KnockoutReference } from '../e2e/support/knockout';
import { openModel } from '../e2e/support/node-engine';
import type { ModelFolder } from '../src/cli/model-folder';
import { parityPrompts } from './parity-prompts';
import { runReference, scratchFile } from './python';

const PROMPTS = 4;
const TOLERANCE = 1e-3;

/** Compares knockout, every site, the logit lens and attention with transformers under the same mask, on a real model. */
export async function measureKnockout(folder: ModelFolder): Promise<void> {
  const { tokenizer, inspect } = await openModel(folder, 32);
  const inspections = parityPrompts()
    .map((prompt) => tokenizer.encodePrompt(prompt).tokens)
    .filter(({ length }) => length >= 12 && length <= 100)
    .slice(0, PROMPTS)
    .flatMap((tokens, index) => knockoutCases(`prompt ${index}`, tokens));
  const path = scratchFile('knockout.json');
  runReference('knockout.py', folder.path, scratchFile('inspections.json', JSON.stringify(inspections)), path);
  const errors = traceErrors(await inspect(inspections), JSON.parse(readFileSync(path, 'utf8')) as KnockoutReference);
  console.log(JSON.stringify({ passes: inspections.length, ...errors }));
  if (!(inspections.length > 0 && Math.max(errors.layerError, errors.attentionError) <= TOLERANCE))
    process.exitCode = 1;
}
