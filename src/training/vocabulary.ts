import type { ModelDocuments } from '../model/documents';
import type { PositionRule } from '../model/positions';
import type { Coupling, Lexicon } from '../tasks/grid-task';

const UNKNOWN = '<unknown>';
/** The WASM kernels are fastest on multiples of this. */
const SIZE_STEP = 8;

/** A task's words as tokens. Text is cut at the longest word that fits, from left to right. */
export class Vocabulary {
  readonly size: number;
  private readonly ids: Map<string, number>;
  private readonly pattern: RegExp;

  constructor(private readonly lexicon: Lexicon) {
    const words = [...new Set(lexicon.words)];
    this.ids = new Map([UNKNOWN, ...words].map((word, id) => [word, id]));
    this.size = SIZE_STEP * Math.ceil(this.ids.size / SIZE_STEP);
    const escaped = words
      .sort((a, b) => b.length - a.length)
      .map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
    this.pattern = new RegExp(escaped.join('|'), 'g');
  }

  get endToken(): number {
    return this.idOf(this.lexicon.end);
  }

  /** The tokens of a prompt with its answer, and which of them belong to an answer, a study example's included. */
  encodeSolved(prompt: string, answer: string): { tokens: number[]; inAnswer: boolean[] } {
    const { cues, closers, end } = this.lexicon;
    const text = `${prompt} ${answer}${end}`;
    const words = text.match(this.pattern) ?? [];
    if (words.join('') !== text) throw new Error(`The task's lexicon cannot spell ${JSON.stringify(text)}.`);
    let isAnswering = false;
    const inAnswer = words.map((word) => {
      const wasAnswering = isAnswering;
      isAnswering = cues.includes(word) || (isAnswering && !closers.includes(word));
      return wasAnswering;
    });
    return { tokens: words.map((word) => this.idOf(word)), inAnswer };
  }

  rulesOf(rules: Coupling['rules']): PositionRule[] {
    return rules.map(({ word, opening, ...effect }) => ({
      token: this.idOf(word),
      opening: opening === undefined ? undefined : this.idOf(opening),
      ...effect,
    }));
  }

  /** The same tokenizer, as the engine and Python read it. */
  documents(): ModelDocuments {
    const plain = { single_word: false, lstrip: false, rstrip: false, normalized: false, special: false };
    const tokenizer = {
      version: '1.0',
      // Python replaces a Qwen2 model's splitting rules with Qwen's own, but it keeps added tokens whole.
      added_tokens: [...this.ids].map(([content, id]) => ({ id, content, ...plain })),
      normalizer: null,
      pre_tokenizer: null,
      post_processor: null,
      decoder: { type: 'Fuse' },
      // With no continuing pieces, WordPiece is a plain lookup, and every library has it.
      model: {
        type: 'WordPiece',
        unk_token: UNKNOWN,
        continuing_subword_prefix: '##',
        max_input_chars_per_word: 100,
        vocab: Object.fromEntries(this.ids),
      },
    };
    return {
      'tokenizer.json': JSON.stringify(tokenizer),
      'tokenizer_config.json': JSON.stringify({
        tokenizer_class: 'PreTrainedTokenizerFast',
        unk_token: UNKNOWN,
        pad_token: UNKNOWN,
        eos_token: this.lexicon.end,
      }),
    };
  }

  private idOf(word: string): number {
    return this.ids.get(word) ?? 0;
  }
}
