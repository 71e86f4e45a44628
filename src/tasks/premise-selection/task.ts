import type { Task } from '../task';
import { guessingChance, solvingRules, SURFACE_RULES } from './baselines';
import { ItemGenerator, type PremiseItem } from './generator';
import { workedInstructions } from './instructions';
import { premiseLexicon, symbolCount } from './lexicon';
import { nearMisses } from './near-misses';
import { PREMISE_SEPARATOR, premiseList, renderPrompt } from './prompt';
import { ERRORS, scoreResponse } from './score';
import { INFERENCE_TYPES, inferenceType } from './types';

/** A premise takes about 7 tokens, so this leaves room for numbering and a few premises too many. */
const TOKENS_PER_PREMISE = 12;
const SPARE_TOKENS = 32;

export const premiseSelection: Task<PremiseItem> = {
  title: 'Premise selection',
  lengthTitle: 'Length of the proof',
  lengthMeaning: 'Length is the number of “all” premises in the proof.',
  types: INFERENCE_TYPES,
  hasScratchpad: false,
  rules: SURFACE_RULES,
  errors: ERRORS,

  testItems: (settings) => new ItemGenerator(settings),
  trainingItems: (settings, longest) => new ItemGenerator(settings, { symbols: symbolCount(settings, longest) }),
  lexicon: premiseLexicon,

  instructions: ({ layout }) => workedInstructions(layout),
  prompt: renderPrompt,
  gold: ({ premises }) => premiseList(premises),
  tokenLimit: ({ premises }) => SPARE_TOKENS + TOKENS_PER_PREMISE * premises.length,
  grammar: ({ knowledgeBase }) => [
    { opening: ' ', options: knowledgeBase, separator: PREMISE_SEPARATOR, take: 'distinct' },
  ],
  nearMisses,

  score: scoreResponse,
  chance: guessingChance,
  freeChance: () => undefined,
  solvingRules,
  form: ({ type }) => inferenceType(type).hypothesisForm,
};
