import { readFileSync } from 'node:fs';
import { editedScores, editErrors, editJob, type EditJob } from '../e2e/support/edits';
import { localEngine } from '../src/cli/machine';
import type { ModelFolder } from '../src/cli/model-folder';
import type { Bits } from '../src/compute/matrix';
import { runReference, scratchFile } from './python';

const TOLERANCE = 1e-4;
const TEXT = 'Mary and John went to the shop after school, and John gave a red apple to Mary at once';

/** With its weights loaded, on WASM threads. */
export async function engineOn(files: ModelFolder, bits: Bits) {
  const engine = localEngine('This runs on WASM.');
  const { architecture } = await engine.prepare({
    source: { kind: 'files', name: files.name, files },
    bits,
    backend: 'wasm',
    isTrainedHere: true,
  });
  await engine.load(() => undefined);
  const tokensOf = async (text: string) =>
    (await engine.spell({ id: '', prompt: { text }, maxTokens: 1 })).prompt.tokens;
  return { engine, architecture, tokensOf };
}

export function hookedInPyTorch(model: string, job: EditJob, threads = 1, out = scratchFile('edits.json')) {
  const text = JSON.stringify({ ...job, threads }, (_, value: unknown) =>
    value instanceof Float32Array ? [...value] : value,
  );
  runReference('edits.py', model, scratchFile('job.json', text), out);
  return JSON.parse(readFileSync(out, 'utf8')) as { scores: number[]; seconds: number };
}

/** Compares ablation, patching and steering with PyTorch's hooks, on a real model. */
export async function measureEdits(folder: ModelFolder): Promise<void> {
  const { engine, architecture, tokensOf } = await engineOn(folder, 32);
  const job = editJob(architecture, await tokensOf(TEXT));
  const [{ scores }, ours] = [hookedInPyTorch(folder.path, job), await editedScores(engine, job)];
  const { error, leastEffect } = editErrors(ours, scores);
  const largest = Math.max(...scores.map(Math.abs));
  console.log(JSON.stringify({ cases: job.cases.length, error, leastEffect, largest }));
  if (!(error <= TOLERANCE)) process.exitCode = 1;
  engine.close();
}
