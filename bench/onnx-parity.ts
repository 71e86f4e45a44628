import { readFileSync } from 'node:fs';
import { completeOnOnnx } from '../e2e/support/page-engine';
import { requestsOf, tokenAgreement, type Reference } from '../e2e/support/reference';
import { modelFolder } from '../src/cli/model-folder';
import { withModel } from './page';
import { parityPrompts } from './parity-prompts';
import { runReference, scratchFile } from './python';

const MAX_TOKENS = 16;

/** An export on transformers.js against its original in Python's transformers. */
export async function measureOnnx([exported, original, backend = 'wasm', bits = '32']: string[]): Promise<void> {
  if (!original) throw new Error('Give the folders of an export and of its original.');
  const path = scratchFile('reference.json');
  const prompts = scratchFile('prompts.json', JSON.stringify(parityPrompts()));
  runReference('greedy.py', original, prompts, String(MAX_TOKENS), path);
  const reference = JSON.parse(readFileSync(path, 'utf8')) as Reference;
  const settings = { backend: backend === 'webgpu' ? 'webgpu' : 'wasm', bits: bits === '4' ? 4 : 32 } as const;
  const { info, answers, seconds } = await withModel(modelFolder(exported), (page, source) =>
    completeOnOnnx(page, { source, ...settings }, requestsOf(reference)),
  );
  const found = tokenAgreement(answers, reference);
  const { quantization, warnings, backend: used } = info;
  console.log(JSON.stringify({ quantization, backend: used.name, device: used.device, warnings, seconds, ...found }));
  if (found.same < found.of && settings.bits === 32) process.exitCode = 1;
}
