import { SCIKIT_CASES, SYNTHETIC_LAYERS, syntheticObservations } from '../e2e/support/observations';
import { parityPrompts } from './parity-prompts';
import { runReference, scratchFile, writeScikitCurves } from './python';

/** Rewrites the fixture models and their reference values. Fixtures of stored formats are never rewritten. */
export function writeFixtures(): void {
  const models = 'e2e/fixtures/models';
  const prompts = parityPrompts();
  runReference('fixture_models.py', scratchFile('prompts.json', JSON.stringify(prompts)), models);
  for (const [family, chosen] of Object.entries({
    qwen2: prompts,
    llama: prompts.slice(6, 10),
    mistral: prompts.slice(6, 10),
  })) {
    const path = scratchFile('prompts.json', JSON.stringify(chosen));
    runReference('greedy.py', `${models}/${family}`, path, '12', `e2e/fixtures/references/${family}.json`);
  }
  for (const [name, size] of Object.entries(SCIKIT_CASES)) {
    writeScikitCurves(
      syntheticObservations(size),
      SYNTHETIC_LAYERS,
      'answer',
      `e2e/fixtures/references/probes-${name}.json`,
    );
  }
}
