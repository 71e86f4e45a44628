import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { writeFolder } from '../src/cli/model-folder';
import { Blueprint } from '../src/training/blueprint';
import { Curriculum } from '../src/training/curriculum';
import type { Recipe } from '../src/training/recipe';
import { PYTHON, referencePath, scratchFile } from './python';

interface TwinJob {
  /** Fewer than the recipe's, to stop early. */
  steps?: number;
  threads: number;
  compile?: boolean;
}

/** Trains the recipe in PyTorch, from our initial weights and on our batches. */
export async function trainTwin(recipe: Recipe, { steps = recipe.steps, ...job }: TwinJob) {
  const curriculum = new Curriculum(recipe);
  const blueprint = new Blueprint(recipe, curriculum);
  const folder = scratchFile('twin');
  writeFolder(folder, blueprint.files(blueprint.initialWeights()));
  const jobPath = scratchFile('job.json', JSON.stringify({ ...job, ...curriculum.shape }));
  const python = spawn(PYTHON, [referencePath('twin.py'), folder, jobPath], { stdio: ['pipe', 2, 2] });
  function* batches() {
    for (let step = 0; step < steps; step++) {
      const { tokens, targets, positions, starts } = curriculum.batch(step);
      yield Buffer.concat([tokens, targets, positions, starts].map(({ buffer }) => new Uint8Array(buffer)));
    }
  }
  if (!python.stdin) throw new Error('Python has no standard input.');
  const [[code]] = (await Promise.all([once(python, 'exit'), pipeline(batches, python.stdin)])) as [[number], unknown];
  if (code !== 0) throw new Error('The PyTorch twin failed.');

  /** In the blueprint's order. */
  const flattened = (name: string) => {
    const file = readFileSync(join(folder, name));
    const dataStart = 8 + Number(file.readBigUInt64LE());
    const header = JSON.parse(file.toString('utf8', 8, dataStart)) as Record<string, { data_offsets: number[] }>;
    const tensors = blueprint.slots.map((slot) => file.subarray(dataStart).subarray(...header[slot.name].data_offsets));
    return new Float32Array(Uint8Array.from(Buffer.concat(tensors)).buffer);
  };
  const log = JSON.parse(readFileSync(join(folder, 'twin.json'), 'utf8')) as {
    torch: string;
    losses: number[];
    seconds: number[];
  };
  return {
    ...log,
    blueprint,
    firstGradients: flattened('gradients.safetensors'),
    weights: flattened('twin.safetensors'),
  };
}
