import { tokenWork } from '../../inference/backends/device-speed';
import type { Architecture } from '../../model/architecture';
import { sum } from '../../stats/series';
import { TASKS } from '../../tasks/registry';
import { decodeRequest } from '../../experiments/requests';
import { scheduledItems, totalOf } from '../../experiments/schedule';
import type { Experiment } from '../../experiments/experiment';
import type { RunSpec } from '../../experiments/spec';

/** The tokenizer has not been downloaded yet. Those of today cut about here: at digits, signs and every few letters. */
const ROUGH_TOKEN = / ?\p{L}{1,5}|\p{N}| ?[^\s\p{L}\p{N}]|\s/gu;
const SAMPLE = 100;
/** Writing comes in short steps, in which a token costs more than one of a prompt. */
const WRITING_COST = 1.5;

/** Multiply-adds: those of the start that prompts share, and those of each item besides. */
export interface Cost {
  once: number;
  anItem: number;
}

type Trie = Map<string, Trie>;

export const roughTokens = (text: string): string[] => text.match(ROUGH_TOKEN) ?? [];

/** Gives the multiply-adds of each text's tokens, less those of the start that it shares with an earlier one. */
export function sharingCost(architecture: Architecture): (tokens: string[]) => number {
  const root: Trie = new Map();
  return (tokens) => {
    let node = root;
    let cost = 0;
    tokens.forEach((token, position) => {
      if (!node.has(token)) cost += tokenWork(architecture, position);
      const next = node.get(token) ?? new Map<string, Trie>();
      node.set(token, next);
      node = next;
    });
    return cost;
  };
}

/** From the run's first items. */
export async function costOf(spec: RunSpec, architecture: Architecture): Promise<Cost> {
  const { experiment } = spec;
  const head = architecture.vocabulary * architecture.width;
  const costOfPrompt = sharingCost(architecture);
  const costs: number[] = [];
  for await (const item of scheduledItems(spec)) {
    const { prompt, candidates = [TASKS[experiment.task].gold(item)] } = decodeRequest(item, experiment);
    const tokens = roughTokens(Object.values(prompt).join('\n'));
    const written = roughTokens(candidates.join('\n')).length + 1;
    const cost = costOfPrompt(tokens) + WRITING_COST * written * (tokenWork(architecture, tokens.length) + head);
    if (costs.push(cost) === SAMPLE) break;
  }
  const anItem = costs.length > 1 ? sum(costs.slice(1)) / (costs.length - 1) : costs[0];
  return { once: costs[0] - anItem, anItem };
}

/** A longer run is offered fewer items. */
const PATIENCE_SECONDS = 120;
/** The smaller run's own forecast is from other items, and must not be long again. */
const OFFERED_SECONDS = 100;

export type Size = Pick<Experiment, 'perCell' | 'extra'>;

export interface Forecast {
  size: Size;
  items: number;
  seconds: number;
}

/** How long the run takes at that many multiply-adds a second, and if that is long, a smaller run. */
export function forecast(spec: RunSpec, { once, anItem }: Cost, speed: number): { whole: Forecast; fewer?: Forecast } {
  const sized = (size: Size): Forecast => {
    const items = totalOf({ ...spec, experiment: { ...spec.experiment, ...size } });
    return { size, items, seconds: (once + items * anItem) / speed };
  };
  const { perCell, extra } = spec.experiment;
  const whole = sized({ perCell, extra });
  const even = sized({ perCell, extra: 0 });
  if (whole.seconds <= PATIENCE_SECONDS) return { whole };
  const share = even.seconds <= PATIENCE_SECONDS ? 1 : (OFFERED_SECONDS * speed - once) / (even.items * anItem);
  const fewer = sized({ perCell: Math.max(1, Math.floor(share * perCell)), extra: 0 });
  return { whole, fewer: fewer.items < whole.items ? fewer : undefined };
}
