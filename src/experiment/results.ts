import type { Completion } from '../engine/decoding/decoder';
import type { Observation } from '../probes/curve';
import { mean } from '../stats/series';
import { guessingChance, solvingRules, type SurfaceRule } from '../tasks/premise-selection/baselines';
import type { Item } from '../tasks/premise-selection/generator';
import { scoreResponse, type Score } from '../tasks/premise-selection/score';
import { inferenceType } from '../tasks/premise-selection/types';
import type { Experiment } from './schema';

/** An item, what the model made of it, and how that scored. */
export interface Result extends Item, Score {
  /** As the model read it. */
  prompt: string;
  promptTokens: number;
  response: string;
  cutOff: boolean;
  /** Of the log-probabilities of the model's choices. */
  confidence: { mean: number; min: number };
  /** Of a right answer by guessing. Free answers have none. */
  chance?: number;
  solvingRules: SurfaceRule[];
}

export function resultOf(item: Item, completion: Completion, answerMode: Experiment['answerMode']): Result {
  return {
    ...item,
    prompt: completion.prompt,
    promptTokens: completion.promptTokens,
    response: completion.text,
    cutOff: completion.cutOff,
    ...scoreResponse(item, completion.text),
    confidence: { mean: mean(completion.logProbabilities), min: Math.min(...completion.logProbabilities) },
    ...(answerMode === 'constrained' && { chance: guessingChance(item) }),
    solvingRules: solvingRules(item),
  };
}

export function observationOf(result: Result, { activations }: Completion): Observation {
  return {
    group: result.base,
    labels: { correctness: Number(result.correct), type: result.type, length: result.length },
    promptTokens: result.promptTokens,
    form: inferenceType(result.type).hypothesisForm,
    confidence: result.confidence,
    activations,
  };
}
