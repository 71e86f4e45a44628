import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { modelFolder } from '../src/cli/model-folder';
import { writeFolder } from '../e2e/support/write-folder';
import { isVector, readRow, type Bits } from '../src/compute/matrix';
import { WASM_MEMORY } from '../src/inference/backends/backend';
import { inspectCheckpoint } from '../src/model/sources/checkpoint';
import { WEIGHTS_FILE } from '../src/model/sources/files';
import { safetensorsFile } from '../src/model/sources/safetensors';
import { integers } from '../src/stats/series';
import { textFiles } from '../src/training/setup';
import type { Trainer } from '../src/training/trainer';
import { readSlots, runReference, scratchFile } from './python';

/** A float32 checkpoint of the very values that we hold at those bits. */
export async function dequantizedFolder(path: string, bits: Bits): Promise<string> {
  const { read } = await inspectCheckpoint(modelFolder(path), bits, WASM_MEMORY);
  const tensors: Parameters<typeof safetensorsFile>[0] = [];
  const documents = await read((name, matrix) => {
    const { rows, columns } = matrix;
    const values = new Float32Array(rows * columns);
    for (let row = 0; row < rows; row++) values.set(readRow(matrix, row), row * columns);
    tensors.push({ name, shape: isVector(name) ? [columns] : [rows, columns], values });
  });
  const folder = scratchFile('dequantized');
  writeFolder(folder, { ...textFiles(documents), [WEIGHTS_FILE]: safetensorsFile(tensors) });
  return folder;
}

interface PeftJob {
  threads: number;
  /** Fewer than the recipe's, to stop early. */
  steps?: number;
}

/** Trains the trainer's adapter in PEFT, from its present weights and on its batches. */
export function tuneInPeft(base: string, trainer: Pick<Trainer, 'setup' | 'files'>, { threads, steps }: PeftJob) {
  const { setup } = trainer;
  const folder = scratchFile('peft');
  writeFolder(folder, trainer.files());
  const batches = integers(0, (steps ?? setup.schedule.steps) - 1).map((step) => setup.examples(step));
  const job = scratchFile('job.json', JSON.stringify({ ...setup.schedule, threads, batches }));
  runReference('tuning.py', base, folder, job);
  const log = JSON.parse(readFileSync(join(folder, 'log.json'), 'utf8')) as {
    peft: string;
    losses: number[];
    seconds: number[];
  };
  const [firstGradients, weights] = ['gradients', 'weights'].map((name) =>
    readSlots(join(folder, `${name}.safetensors`), setup.slots),
  );
  return { ...log, firstGradients, weights };
}
