import { readFileSync } from 'node:fs';
import type { ModelFolder } from '../src/cli/model-folder';
import { TARGETS } from '../src/probes/curve';
import { fitCurves } from '../src/probes/fit-curves';
import { presetExperiment } from '../src/experiments/presets';
import { experimentRunner } from './node-run';
import { scratchFile, writeScikitCurves } from './python';

interface ScikitCurves {
  curves: Record<string, { scores: number[]; controls: number[]; surface: number } | undefined>;
}

/** Compares the layer curves with scikit-learn's, on a real model's activations and the same folds. */
export async function measureProbes(folder: ModelFolder): Promise<void> {
  const run = await experimentRunner(folder, 32);
  const { observations, layers } = await run({ ...presetExperiment(), perCell: 6 });
  const path = scratchFile('curves.json');
  writeScikitCurves(observations, layers, 'answer', path);
  const scikit = JSON.parse(readFileSync(path, 'utf8')) as ScikitCurves;

  for (const { target, metric, n, points, missing, surface = NaN } of fitCurves(
    observations,
    layers,
    'answer',
    TARGETS,
  )) {
    const expected = scikit.curves[target];
    if (!expected) throw new Error(`The ${target} curve cannot be compared. ${missing ?? ''}`);
    const largestDifference = Math.max(
      Math.abs(surface - expected.surface),
      ...points.flatMap(({ layer, score, control }) =>
        [score - expected.scores[layer], control - expected.controls[layer]].map(Math.abs),
      ),
    );
    console.log(JSON.stringify({ target, metric, n, largestDifference }));
    if (!(largestDifference <= 0.01)) process.exitCode = 1;
  }
}
