// The paper's experiment as one study, at three sizes.
import { starterRecipe } from '../training/starters';
import { isTuning } from '../training/tuning';
import { DEFAULT_TASK } from '../tasks/registry';
import type { AnyRecipe, TrainingPlan } from './training-plan';
import { starterTuning } from './tuning';
import { spannedLengths } from '../tasks/settings';

const METHODS = { baseline: 'Baseline', mind: 'MIND' } as const;
const REGIMES = ['short-to-long', 'long-to-short'] as const;

const PAPER_ARMS: NonNullable<TrainingPlan['arms']> = REGIMES.flatMap((regime) =>
  (['baseline', 'mind'] as const).map((prompt) => ({
    name: `${METHODS[prompt]}, ${regime}`,
    changes: { prompt, regime },
    ...(prompt === 'mind' && { against: `${METHODS.baseline}, ${regime}` }),
  })),
);

const SHORT = { regime: 'short-to-long', span: [0, 6] as [number, number], heldOut: 3, studyCount: 3 } as const;

export const PAPER_SCALES = {
  tiny: {
    name: 'Tiny models',
    description: 'Trained from nothing, on proofs of up to 6 premises among two distractors.',
    recipe: (): AnyRecipe => ({ ...starterRecipe(DEFAULT_TASK), ...SHORT }),
  },
  small: {
    name: 'Small bases',
    description: 'The same proofs, with a pretrained model tuned on them.',
    recipe: (model: string): AnyRecipe => ({
      ...starterTuning(model, DEFAULT_TASK),
      ...SHORT,
      lengths: spannedLengths(DEFAULT_TASK, SHORT.span),
    }),
  },
  paper: {
    name: 'Paper size',
    description: 'A pretrained model, the 97 published cells, and bases of 26–38 premises.',
    recipe: (model: string): AnyRecipe => ({
      ...starterTuning(model, DEFAULT_TASK),
      ...({ ...SHORT, span: 'published', lengths: 'published', heldOut: 5, baseSize: 'paper' } as const),
      // A hundred of each seen cell.
      ...{ examples: 6200, batchSize: 16, perCell: 10 },
    }),
  },
};
export type PaperScale = keyof typeof PAPER_SCALES;
export const PAPER_SCALE_NAMES = Object.keys(PAPER_SCALES) as PaperScale[];

export function paperPlan(scale: PaperScale, model: string): TrainingPlan {
  return structuredClone({ recipe: PAPER_SCALES[scale].recipe(model), seeds: 1, backend: 'auto', arms: PAPER_ARMS });
}

/** The size that the plan is nearest to, if it has the paper's arms. */
export function scaleOf({ recipe, arms }: TrainingPlan): PaperScale | undefined {
  if (JSON.stringify(arms) !== JSON.stringify(PAPER_ARMS)) return undefined;
  return !isTuning(recipe) ? 'tiny' : recipe.baseSize === 'paper' ? 'paper' : 'small';
}
