import * as z from 'zod';
import { integers } from '../../stats/series';
import { counted } from '../../text/units';
import { longestOf } from '../grid';
import { cellSchema, gridTask, itemShape } from '../grid-task';
import { isContent, wordsOf } from '../scoring/words';
import { guessingChance, solvingRules, SURFACE_RULES } from './baselines';
import { alignmentOf, LABELS, marksOf } from './labels';
import { parseFormula } from './formula';
import { ItemGenerator, type PremiseItem } from './generator';
import { workedInstructions } from './instructions';
import { premiseLexicon, symbolCount } from './lexicon';
import { nearMisses } from './near-misses';
import { MAX_PAPER_LENGTH } from './paper-base';
import { PREMISE_SEPARATOR, premiseList, renderPrompt } from './prompt';
import { ERRORS, scoreResponse } from './score';
import { INFERENCE_TYPES, inferenceType } from './types';

/** A premise takes about 7 tokens, so this leaves room for numbering and a few premises too many. */
const TOKENS_PER_PREMISE = 12;
const SPARE_TOKENS = 32;

const formulas = z.array(z.string());
const problem = cellSchema.extend({ hypothesis: z.string(), premises: formulas });

export const premiseSelection = gridTask<PremiseItem>({
  title: 'Premise selection',
  lengthTitle: 'Length of the proof',
  lengthMeaning: 'Length is the number of “all” premises in the proof.',
  phrases: {
    // The paper's figures do not name their one task.
    inTitles: '',
    task: 'It must list the premises that prove a statement.',
    symbols: 'premises',
    studyPrompt: 'MIND',
    studySource: 'from the same base',
    usualLengths: 'Published',
    grammar: 'name unused premises',
    keys: 'the hypothesis’s terms',
  },
  types: INFERENCE_TYPES.map((type) => ({ ...type, note: `${type.pattern}. An arrow is a chain of “all” premises.` })),
  // With one distractor, naming the first premise is right half the time.
  checkup: { types: [2], baseSize: 3 },
  rules: SURFACE_RULES,
  errors: ERRORS,

  ownSettings: ['baseSize', 'terms'],
  describe: ({ baseSize }) => (baseSize === 'paper' ? 'paper-size bases' : counted(baseSize, 'distractor')),
  assertCells({ baseSize }, cells) {
    if (baseSize !== 'paper' || longestOf(cells) <= MAX_PAPER_LENGTH) return;
    throw new Error(
      `Paper-size bases hold lengths up to ${MAX_PAPER_LENGTH}. For longer proofs, give a number of distractors.`,
    );
  },
  presets: {
    // docs/running.md has the measurements behind it.
    small: {
      name: 'Small bases',
      description:
        'Short proofs, one distractor, worked examples and constrained answers: chosen so that an untuned small model shows a fall.',
      settings: { lengths: integers(0, 4), span: [0, 4], heldOut: 2, baseSize: 1, answerMode: 'constrained' },
    },
    paper: {
      name: 'Paper size',
      description:
        'The 97 published cells, on bases of 26–38 premises, with free answers. An untuned small model scores near zero.',
      settings: {},
    },
  },
  starter: {
    width: 64,
    layers: 4,
    heads: 4,
    learningRate: 0.003,
    seen: [0, 4],
    span: [0, 7],
    steps: 4000,
    batchTokens: 1024,
  },
  tuningStarter: { seen: [0, 3], span: [0, 6], examples: 1600 },

  itemSchema: z.object({ ...itemShape, ...problem.shape, knowledgeBase: formulas, study: z.array(problem).optional() }),
  assertItems(items) {
    const texts = new Set<string>();
    for (const item of items)
      for (const text of [item.hypothesis, ...item.knowledgeBase, ...item.premises]) texts.add(text);
    for (const text of texts) parseFormula(text);
  },
  sharedStart: ({ base }, { baseSize }) => (baseSize === 'paper' ? base : undefined),
  testItems: (settings) => new ItemGenerator(settings),
  trainingItems: (settings, longest) => new ItemGenerator(settings, { symbols: symbolCount(settings, longest) }),
  lexicon: premiseLexicon,

  instructions: ({ layout }) => workedInstructions(layout),

  question: ({ hypothesis }) => hypothesis,
  context: ({ knowledgeBase }) => premiseList(knowledgeBase),
  puzzle: (item) => item,
  prompt: renderPrompt,
  gold: ({ premises }) => premiseList(premises),
  tokenLimit: ({ premises }) => SPARE_TOKENS + TOKENS_PER_PREMISE * premises.length,
  grammar: ({ knowledgeBase }) => [
    { opening: ' ', options: knowledgeBase, separator: PREMISE_SEPARATOR, take: 'distinct' },
  ],
  nearMisses,

  // Nearly every proof opens with "all", so the lens follows its first term.
  lensAt: (gold) => wordsOf(gold).find(isContent)?.start,
  score: scoreResponse,
  align: ({ premises }, response) => alignmentOf(premises, response),
  labels: LABELS,
  marks: ({ premises }) => marksOf(premises),
  answerKey: ({ premises }) => ({ premises }),
  chance: guessingChance,
  freeChance: () => undefined,
  solvingRules,
  form: ({ type }) => inferenceType(type).hypothesisForm,
});
