import type { Inspection, Trace } from '../../inference/inspector';
import type { Examined } from '../../inference/engine';
import type { Spelled } from '../../model/tokenizer';
import { PATHWAY_POSITION, TOKEN_POSITIONS, type TokenPosition } from '../../probes/lab/places';
import type { Capture } from '../../probes/lab/store';
import { QUESTION_CUE, questionText } from '../../tasks/questions/wording';
import type { Span } from '../../tasks/scoring/words';
import { confidenceOf } from '../grid/results';
import type { ItemFacts, LabItem } from './items';

export interface LabResult extends ItemFacts {
  /** As the model read it. */
  prompt: string;
  promptTokens: number;
  response: string;
  cutOff: boolean;
  correct: boolean;
  confidence: { mean: number; min: number };
  /** All that was generated, the ending included. Probabilities are over the whole vocabulary. */
  tokens: { text: string; probability: number }[];
  /** The first and the last of `tokens` in the exact answer. */
  exact: [number, number];
  /** How many of the prompt's tokens knockout hid. With none, the item has no pathway. */
  hiddenTokens: number;
  /** The gold answer's first token, and how each layer ranks it. */
  lens: { token: string; layers: { rank: number; probability: number; likeliest: string }[] };
}

/** The tokens that spell any part of the spans. One with no text of its own begins the next character. */
function tokensIn(pieces: string[], spans: Span[], offset = 0): number[] {
  let next = -offset;
  return pieces.flatMap(({ length }, index) => {
    const [from, to] = [next, next + Math.max(1, length)];
    next += length;
    return spans.some(({ start, end }) => from < end && to > start) ? [index] : [];
  });
}

/** The prompt's tokens that spell the question's keys. Only its options follow the question. */
function keyTokens({ question, keys, choices }: ItemFacts, { pieces }: Spelled): number[] {
  const text = pieces.join('');
  // Some tokenizers compose accents, which moves every later character.
  const forms = [(part: string) => part, (part: string) => part.normalize('NFC')];
  const form = forms.find((normal) => text.includes(normal(question)));
  if (!form) return [];
  const moved = (place: number) => form(question.slice(0, place)).length;
  const spans = keys.map(({ start, end }) => ({ start: moved(start), end: moved(end) }));
  return tokensIn(
    pieces,
    spans,
    text.lastIndexOf(form(questionText({ question, choices }).slice(QUESTION_CUE.length))),
  );
}

/** The passes that follow an answer: a replay of it, the same with knockout, and the gold answer for the lens. */
export class Examination {
  readonly inspections: Inspection[];
  private readonly traces = new Map<string, Trace>();
  private readonly known: Omit<LabResult, 'tokens' | 'lens'>;
  private readonly positions: Record<TokenPosition, number>;
  private readonly captured: number[];
  private readonly goldToken: string;

  constructor(
    item: LabItem,
    { prompt, gold }: { prompt: Spelled; gold: Spelled },
    private readonly answer: Examined['completions'][number],
  ) {
    const { facts } = item;
    const { correct, span } = item.judge(answer.text);
    const exact = tokensIn(answer.pieces, span ? [span] : [], Math.max(0, answer.pieces.join('').indexOf(answer.text)));
    const [first, last] = [exact.at(0) ?? 0, exact.at(-1) ?? 0];
    const tokens = [...prompt.tokens, ...answer.tokens];
    const [start, final] = [prompt.tokens.length, tokens.length - 1];
    this.positions = {
      prompt: start - 1,
      before: start + first - 1,
      first: start + first,
      last: start + last,
      after: Math.min(final, start + last + 1),
      final,
    };
    this.captured = [...new Set(Object.values(this.positions))];

    const goldAt = Math.max(0, gold.pieces.join('').search(/\S/)) + item.gold.at;
    const followed = tokensIn(gold.pieces, [{ start: goldAt, end: goldAt + 1 }]).at(0) ?? 0;
    this.goldToken = gold.pieces[followed];
    const hidden = keyTokens(facts, prompt);
    const { id } = facts;
    this.inspections = [
      { id: `${id} replay`, tokens, captured: this.captured, scored: answer.tokens.map((_, index) => start + index) },
      {
        id: `${id} lens`,
        tokens: [...prompt.tokens, ...gold.tokens.slice(0, followed)],
        lensToken: gold.tokens[followed],
      },
      ...(hidden.length > 0
        ? [{ id: `${id} knockout`, tokens, hidden, captured: [this.positions[PATHWAY_POSITION]] }]
        : []),
    ];
    this.known = {
      ...facts,
      prompt: answer.prompt,
      promptTokens: answer.promptTokens,
      response: answer.text,
      cutOff: answer.cutOff,
      correct,
      confidence: confidenceOf(answer),
      exact: [first, last],
      hiddenTokens: hidden.length,
    };
  }

  /** Returns the outcome with the last of its traces. */
  take(trace: Trace): { result: LabResult; capture: Capture } | undefined {
    this.traces.set(trace.id, trace);
    const all = this.inspections.flatMap(({ id }) => this.traces.get(id) ?? []);
    if (all.length < this.inspections.length) return undefined;
    const [replay, { lens }, ...knockouts] = all;
    const at = (position: TokenPosition) => replay.activations[this.captured.indexOf(this.positions[position])];
    const capture = Object.fromEntries([
      ...TOKEN_POSITIONS.map((position) => [position, at(position)]),
      ...knockouts.map(({ activations }) => ['knockedOut', activations[0]]),
    ]) as Capture;
    const tokens = this.answer.pieces.map((text, index) => ({
      text,
      probability: Math.exp(replay.logProbabilities[index]),
    }));
    const layers = lens.map(({ logProbability, ...rest }) => ({ ...rest, probability: Math.exp(logProbability) }));
    return { result: { ...this.known, tokens, lens: { token: this.goldToken, layers } }, capture };
  }
}
