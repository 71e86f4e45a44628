import { groupBy, integers, mean } from '../../stats/series';
import type { RunSpec } from '../../experiments/spec';
import { sampledItems, spellSolved, splitCells, tokensOf, traced, type Reader } from './passages';

/** How likely the model is to stop, as it is fed the gold answers of one length. */
export interface Stopping {
  length: number;
  seen: boolean;
  n: number;
  /** After 0, 1, 2… tokens, where the answer goes on. */
  early: number[];
  /** That it stops anywhere before the end. */
  anyEarly: number;
  /** Where the answer ends. */
  atEnd: number;
}

const ITEMS_A_LENGTH = { tiny: 24, pretrained: 6 };

export async function measureStopping(reader: Reader, spec: RunSpec): Promise<Stopping[]> {
  const each = ITEMS_A_LENGTH[spec.recipe ? 'tiny' : 'pretrained'];
  const seenLengths = new Set(splitCells(spec).flatMap(({ seen, length }) => (seen ? [length] : [])));
  const items = sampledItems(spec, { seen: each * seenLengths.size, other: each });
  const spelled = await Promise.all(items.map(({ item }) => spellSolved(reader.engine, spec.experiment, item)));
  const inspections = spelled.map((spelling) => {
    const tokens = tokensOf(spelling);
    return {
      tokens,
      watched: { tokens: spelling.stops, positions: integers(spelling.prompt.tokens.length - 1, tokens.length - 1) },
    };
  });
  const traces = await traced(reader, inspections);
  const byLength = groupBy(items.keys(), (place) => items[place].item.length);
  return [...byLength]
    .sort(([a], [b]) => a - b)
    .map(([length, places]) => {
      const early = places.map((place) => traces[place].shares.slice(0, -1));
      const most = Math.max(...early.map((shares) => shares.length));
      return {
        length,
        seen: seenLengths.has(length),
        n: places.length,
        early: integers(0, most - 1).map((written) => mean(early.flatMap((shares) => shares.at(written) ?? []))),
        anyEarly: mean(early.map((shares) => 1 - shares.reduce((goesOn, share) => goesOn * (1 - share), 1))),
        atEnd: mean(places.map((place) => traces[place].shares.at(-1) ?? 0)),
      };
    });
}
