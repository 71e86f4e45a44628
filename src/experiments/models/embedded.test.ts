import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { experimentRunner } from '../../../bench/node-run';
import { folderFiles, ROOT } from '../../../e2e/support/fixtures';
import { filesOf } from '../../../e2e/support/node-engine';
import { TinySetup } from '../../training/tiny-setup';
import { trainedExperiment } from '../trained';
import { accuracyReport } from '../../analysis/training-report';
import { EMBEDDED_RECIPES } from './embedded';

test.each(readdirSync(join(ROOT, 'models')))(
  '%s has learned its seen lengths, and its recipe describes it',
  async (name) => {
    const [recipe, files] = [EMBEDDED_RECIPES.get(name), folderFiles(join(ROOT, 'models', name))];
    const run = await experimentRunner(filesOf(files), 32);
    const experiment = { ...trainedExperiment(name, recipe), perCell: 1 };
    const { seen } = accuracyReport({ experiment, recipe }, (await run(experiment)).results);
    expect(seen.correct / seen.n).toBeGreaterThan(0.7);

    const blueprint = new TinySetup(recipe);
    const written = blueprint.files(blueprint.initialWeights());
    for (const file of ['config.json', 'tokenizer.json'])
      expect(Buffer.from(written[file]).toString()).toBe(files[file].toString());
  },
);
