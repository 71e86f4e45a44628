import type { Attention } from '../model/attention-shares';
import type { HookSite } from '../model/forward';
import type { Network, SiteActivations } from '../model/network';
import type { Tokenizer } from '../model/tokenizer';
import type { Branch, PackedStep, TokenTree } from './token-tree';

/** Tokens for the model to read as they stand, and what to report. Positions count from the first token. */
export interface Inspection {
  id: string;
  tokens: number[];
  /** Attention knockout: in every layer, no later token attends to these. */
  hidden?: number[];
  captured?: number[];
  /** The tokens whose log-probability is wanted. */
  scored?: number[];
  /** The token to follow through the logit lens, at the last position. */
  lensToken?: number;
  /** Whether to report the attention of the last token that is read. */
  attends?: boolean;
}

export interface Trace {
  id: string;
  /** In the order asked. */
  activations: SiteActivations[];
  logProbabilities: number[];
  /** By layer. `likeliest` is the text of the token of rank 1. */
  lens: { rank: number; logProbability: number; likeliest: string }[];
  attention?: Attention;
}

/** Runs inspections in the decoder's own steps, so that they reuse the prompts that it has cached. */
export class Inspector {
  private readonly running = new Map<Branch, { inspection: Inspection; trace: Trace; end: number }>();
  private readonly finished: Trace[] = [];

  constructor(
    private readonly network: Network,
    private readonly tokenizer: Tokenizer,
    private readonly tree: TokenTree,
  ) {}

  get unfinished(): number {
    return this.running.size;
  }

  /** The sites that the next step must keep. */
  get taps(): HookSite[] {
    if (this.running.size === 0) return [];
    const attends = [...this.running.values()].some(({ inspection }) => inspection.attends);
    return attends ? ['residual', 'halfway', 'queries'] : ['residual', 'halfway'];
  }

  submit(inspection: Inspection): void {
    const { id, tokens, hidden = [], captured = [], scored = [], lensToken } = inspection;
    const reads = [...captured, ...scored.map((position) => position - 1)];
    if (lensToken !== undefined) reads.push(tokens.length - 1);
    if (reads.length === 0 || reads.some((position) => !(position in tokens))) {
      throw new Error(`The inspection ${id} must read positions among its tokens.`);
    }
    const end = Math.max(...reads);
    const trace = { id, activations: [], logProbabilities: [], lens: [] };
    this.running.set(this.tree.replay(tokens.slice(0, end + 1), reads, hidden), { inspection, trace, end });
  }

  /** Takes what it needs from the step that has just run. */
  async collect(readers: PackedStep['readers']): Promise<void> {
    const reads = readers.flatMap(({ branch, position }, read) => {
      const running = this.running.get(branch);
      return running ? [{ ...running, branch, position, read }] : [];
    });

    const scored = reads.filter(({ inspection, position }) => inspection.scored?.includes(position + 1));
    const captured = reads.filter(({ inspection, position }) => inspection.captured?.includes(position));
    const [predictions, activations] = await Promise.all([
      this.network.predict(
        scored.map(({ inspection, position, read }) => ({ read, token: inspection.tokens[position + 1] })),
      ),
      this.network.sites(captured.map(({ read }) => read)),
    ]);
    scored.forEach(({ inspection: { scored: asked = [] }, trace, position }, index) => {
      trace.logProbabilities[asked.indexOf(position + 1)] = predictions[index].logProbability;
    });
    captured.forEach(({ inspection: { captured: asked = [] }, trace, position }, index) => {
      trace.activations[asked.indexOf(position)] = activations[index];
    });

    for (const { inspection, trace, branch, read } of reads.filter(({ position, end }) => position === end)) {
      const lens = inspection.lensToken === undefined ? [] : await this.network.lens(read, inspection.lensToken);
      trace.lens = lens.map(({ best, ...gold }) => ({ ...gold, likeliest: this.tokenizer.decode([best]) }));
      if (inspection.attends) trace.attention = await this.network.attention(read);
      this.tree.close(branch);
      this.running.delete(branch);
      this.finished.push(trace);
    }
  }

  /** The traces finished since the last call. */
  take(): Trace[] {
    return this.finished.splice(0);
  }
}
