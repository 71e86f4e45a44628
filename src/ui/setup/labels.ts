import type { Experiment } from '../../experiment/schema';

export const LABELS = {
  model: 'Model',
  bits: 'Weights',
  backend: 'Backend',
  seed: 'Seed',
  perCell: 'Items per cell',
  types: 'Types',
  lengths: 'Lengths',
  span: 'Lengths',
  regime: 'Regime',
  heldOut: 'Held-out lengths',
  baseSize: 'Distractors',
  terms: 'Terms',
  prompt: 'Prompt',
  studyCount: 'Study examples',
  alignment: 'Their lengths',
  layout: 'Layout',
  instructions: 'Instructions',
  answerMode: 'Answers',
  maxTokens: 'Token limit',
} satisfies Partial<Record<keyof Experiment, string>>;

export function settingLabel(setting: string): string {
  return (LABELS as Record<string, string | undefined>)[setting] ?? setting;
}
