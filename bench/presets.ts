import type { ModelFolder } from '../src/cli/model-folder';
import { overPreset, presetExperiment } from '../src/experiments/presets';
import { parseExperiment, type Experiment } from '../src/experiments/experiment';
import { tally, tallyLengths } from '../src/analysis/tally';
import { TASK_STATEMENT } from '../src/tasks/premise-selection/instructions';
import { experimentRunner } from './node-run';

/** Each changes the default preset in one way. */
const VARIANTS: Record<string, Partial<Experiment>> = {
  default: {},
  '2-distractors': { baseSize: 2 },
  '4-distractors': { baseSize: 4 },
  'paper-bases': { baseSize: 'paper' },
  free: { answerMode: 'free' },
  mind: { prompt: 'mind' },
  chat: { layout: 'chat' },
  'no-examples': { instructions: TASK_STATEMENT },
  symbols: { terms: 'symbols' },
  'paper-preset': { ...presetExperiment('paper'), perCell: 1 },
};

/** Prints accuracy by length, with chance in brackets, as rows of a Markdown table. */
export async function measurePresets(folder: ModelFolder, names: string[]): Promise<void> {
  const run = await experimentRunner(folder, 32);
  const percent = (share: number) => Math.round(100 * share);
  for (const name of names.length > 0 ? names : Object.keys(VARIANTS)) {
    if (!(name in VARIANTS)) throw new Error(`The variants are ${Object.keys(VARIANTS).join(', ')}.`);
    const { results } = await run(
      parseExperiment(overPreset(presetExperiment(), { seed: 2, perCell: 5, ...VARIANTS[name] })),
    );
    const byLength = tallyLengths('premise-selection', results)
      .slice(0, 5)
      .map(({ correct, n, chance }) => `${percent(correct / n)}${chance === undefined ? '' : ` (${percent(chance)})`}`);
    const { correct, n, f1 = 0 } = tally('premise-selection', results);
    console.log(`| ${[name, ...byLength, `${correct} of ${n}`, f1.toFixed(2)].join(' | ')} |`);
  }
}
