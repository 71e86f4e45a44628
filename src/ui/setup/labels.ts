import type { PositionEncoding } from '../../model/positions';
import type { CheckupSettings } from '../../experiments/checkup-plan';
import type { Experiment } from '../../experiments/experiment';
import type { LabSettings } from '../../jobs/lab/settings';
import type { TrainingPlan } from '../../experiments/training-plan';
import type { Tuning } from '../../experiments/tuning';
import type { Recipe } from '../../training/recipe';

export const LABELS = {
  model: 'Model',
  adapter: 'Adapter',
  endpoint: 'Endpoint',
  task: 'Task',
  bits: 'Weights',
  backend: 'Backend',
  seed: 'Seed',
  perCell: 'Items per cell',
  extra: 'Further items',
  itemSet: 'Items',
  types: 'Types',
  lengths: 'Lengths',
  span: 'Lengths',
  regime: 'Regime',
  heldOut: 'Held-out lengths',
  seen: 'Seen lengths',
  baseSize: 'Distractors',
  terms: 'Terms',
  prompt: 'Prompt',
  studyCount: 'Study examples',
  alignment: 'Their lengths',
  layout: 'Layout',
  instructions: 'Instructions',
  answerMode: 'Answers',
  choices: 'Candidates',
  maxTokens: 'Token limit',
  ablateHeads: 'Heads to ablate',
  ablateMlps: 'MLPs to ablate',
  ablation: 'In their place',
  patchLayer: 'Layer to patch',
  steer: 'Steer by',
  steerLayer: 'After layer',
  steerBy: 'Strength',
  steerRandomly: 'A random direction, as its control',
  forbidStop: 'Forbid an early stop',
  encoding: 'Position encoding',
  width: 'Width',
  layers: 'Layers',
  heads: 'Heads',
  steps: 'Steps',
  batchTokens: 'Tokens per step',
  learningRate: 'Learning rate',
  weightDecay: 'Weight decay',
  rounds: 'Rounds on its own answers',
  rank: 'Rank',
  examples: 'Examples',
  batchSize: 'Examples per step',
  seeds: 'Seeds',
  askAll: 'Ask every question',
  minutes: 'Minutes',
  perSet: 'Questions per set',
  sites: 'Sites to keep',
} satisfies Partial<
  Record<
    keyof Experiment | keyof Recipe | keyof Tuning | keyof TrainingPlan | keyof LabSettings | keyof CheckupSettings,
    string
  >
>;

export function settingLabel(setting: string): string {
  return (LABELS as Record<string, string | undefined>)[setting] ?? setting;
}

export const BACKEND_OPTIONS = [
  ['auto', 'Auto'],
  ['webgpu', 'WebGPU'],
  ['wasm', 'WASM'],
] as const;

export const ENCODING_HINTS: Record<PositionEncoding, string> = {
  rope: 'Queries and keys turn with their position, as in Qwen.',
  none: 'Only the causal mask tells the order.',
  learned: 'Each position has a vector. Those past training stay untrained.',
  alibi: 'Attention fades with distance.',
  randomised: 'RoPE on positions drawn in order from a wide range.',
  coupled: 'Tokens that belong together share a position. That is knowledge of the task, which we hand to the model.',
};
