import { findModel } from '../src/cli/find-model';
import type { ModelFolder } from '../src/cli/model-folder';
import { ProgressLine } from '../src/cli/progress';
import { WASM_MEMORY } from '../src/engine/backend';
import { LISTED_MODELS } from '../src/experiment/models';
import { writeFixtures } from './fixtures';
import { measureParity } from './parity';
import { measurePresets } from './presets';
import { measureProbes } from './probes';

const MEASUREMENTS = new Map<string, (folder: ModelFolder, words: string[]) => Promise<void>>([
  ['parity', measureParity],
  ['presets', measurePresets],
  ['probes', measureProbes],
]);

const [name = '', model = LISTED_MODELS[0].id, ...words] = process.argv.slice(2);
const measure = MEASUREMENTS.get(name);
if (name === 'fixtures') writeFixtures();
else if (measure) await measure(await findModel(model, 32, WASM_MEMORY, new ProgressLine().update), words);
else {
  console.error('Usage: npm run measure -- parity|presets|probes [MODEL], or npm run measure -- fixtures');
  process.exitCode = 2;
}
// The runtime's threads would keep the process alive.
process.exit();
