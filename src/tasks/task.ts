import type { Random } from '../stats/random';
import type { OptionList } from '../text/grammar';
import type { Cell, ItemType, RegimeSettings } from './grid';

export const LAYOUTS = ['chat', 'published'] as const;
export type PromptLayout = (typeof LAYOUTS)[number];

export const TERM_STYLES = ['pseudowords', 'symbols'] as const;
export type TermStyle = (typeof TERM_STYLES)[number];

/** What decides an item. A task reads the settings that apply to it. */
export interface ItemSettings extends RegimeSettings {
  seed: number;
  baseSize: 'paper' | number;
  terms: TermStyle;
  scratchpad: boolean;
  /** With "mind", solved examples come before the query. */
  prompt: 'baseline' | 'mind';
  studyCount: number;
  /** Study examples have seen lengths (disaligned) or held-out ones (aligned). */
  alignment: 'disaligned' | 'aligned';
}

export interface Item extends Cell {
  id: string;
  /** Names what items may have in common: a knowledge base, or a question that was drawn twice. */
  base: string;
}

/** An item depends on the settings, its cell and its index, and on nothing else. */
export interface ItemSource<I extends Item> {
  item(cell: Cell, index: number): I;
}

export interface PromptSettings {
  layout: PromptLayout;
  instructions: string;
}

export interface Prompt {
  /** The whole prompt, or in the chat layout the user's message. */
  text: string;
  /** In the chat layout, the words that open the assistant's turn. */
  replyOpening?: string;
  /** Text that ends a free answer. */
  stops: string[];
  /** Ways to close a constrained answer, besides the model's own end token. */
  endings: string[];
}

export interface Score {
  correct: boolean;
  errors: string[];
  precision: number;
  recall: number;
  f1: number;
}

/** A way to answer with no reasoning. A model that does no better has shown none. */
export interface SurfaceRule {
  name: string;
  description: string;
}

/** The task's text as tokens, for a model that is trained on it alone. */
export interface Lexicon {
  words: string[];
  /** The words after which an answer starts, and those that close one. */
  cues: string[];
  closers: string[];
  /** Closes the query's answer. */
  end: string;
}

export interface Task<I extends Item = Item> {
  title: string;
  /** What a length counts: an axis title, and a sentence. */
  lengthTitle: string;
  lengthMeaning: string;
  types: readonly ItemType[];
  /** Whether the `scratchpad` setting does anything. */
  hasScratchpad: boolean;
  rules: Record<string, SurfaceRule>;
  /** What each error label means. */
  errors: Record<string, string>;

  testItems(settings: ItemSettings): ItemSource<I>;
  /** Never a test item of any seed, outside the cells that `ItemType.sharedUpTo` marks. */
  trainingItems(settings: ItemSettings, longest: number): ItemSource<I>;
  lexicon(settings: ItemSettings, longest: number): Lexicon;

  /** The task and worked examples, for a model that has not been trained on it. */
  instructions(settings: Pick<ItemSettings, 'scratchpad'> & { layout: PromptLayout }): string;
  prompt(item: I, settings: PromptSettings): Prompt;
  /** The right response, scratchpad included. */
  gold(item: I): string;
  /** Room for a response that is somewhat too long. */
  tokenLimit(item: I): number;
  grammar(item: I): OptionList[];
  /** Up to `count` wrong responses with different answers, each close to the gold one and as long. */
  nearMisses(item: I, count: number, random: Random): string[];

  score(item: I, response: string): Score;
  /** Of a right constrained answer, when every choice is uniform. */
  chance(item: I): number;
  /** The same for a free answer, where that is one of a few words. */
  freeChance(item: I): number | undefined;
  solvingRules(item: I): string[];
  /** What the wording alone gives away about the type. */
  form(item: I): string;
}

export function withInstructions(prompt: Prompt, instructions: string): Prompt {
  return instructions.trim() ? { ...prompt, text: `${instructions.trim()}\n\n${prompt.text}` } : prompt;
}
