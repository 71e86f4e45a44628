import type { Estimate } from '../stats/bootstrap';

export const TARGETS = ['correctness', 'type', 'length'] as const;
export type Target = (typeof TARGETS)[number];

/** Where activations are read: at the prompt's last token, or at the last answer token that the model read. */
export const POSITIONS = ['answer', 'prompt'] as const;
export type Position = (typeof POSITIONS)[number];

/** The lab adds the gold answer, where that is one of a few classes. */
export type LabTarget = (typeof TARGETS)[number] | 'answer';

export const METRICS = { correctness: 'auc', type: 'accuracy', length: 'r2', answer: 'accuracy' } as const;

/** Probes use a run's first items, which cover the grid evenly. This bounds their memory and time. */
export const MAX_PROBE_ITEMS = 2000;

/** What the probes know of an item, apart from its activations. */
export interface Labelled {
  /** Items of one group are never on both sides of a fold. */
  group: string;
  labels: Record<Target, number> & { answer?: number };
  promptTokens: number;
  /** What the question's wording gives away, such as the hypothesis's form. */
  form: string;
  /** The classes that the surface baseline for correctness knows besides the type. By default, each length is one. */
  classes?: string[];
  confidence: { mean: number; min: number };
}

export interface Observation extends Labelled {
  /** Its item's place in the run. */
  order: number;
  /** Each holds one row for the embedding and one for each block. */
  activations: Record<Position, Float32Array>;
}

export interface CurvePoint {
  layer: number;
  score: number;
  low: number;
  high: number;
  /** The same probe on shuffled labels. */
  control: number;
  /** For correctness, the AUC over pairs from one cell, which type and length cannot explain. */
  withinCell?: Estimate;
}

export interface LayerScores {
  metric: (typeof METRICS)[Target];
  /** How many items it was fitted on. */
  n: number;
  /** Empty where `missing` says what a fit still needs. */
  points: CurvePoint[];
  missing?: string;
  chance?: number;
  /** The score of a model that sees no activations. */
  surface?: number;
  /** For correctness, the AUC of the mean and of the lowest log-probability of the model's choices. */
  confidence?: { mean: number; min: number };
}

export interface Curve extends LayerScores {
  target: Target;
  position: Position;
}
