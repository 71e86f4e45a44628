import { integers } from '../stats/series';

export interface Cell {
  type: number;
  length: number;
}

/** First and last length, both included. */
export type LengthRange = readonly [number, number];

export interface ItemType {
  type: number;
  name: string;
  /** No item of this type is shorter. */
  shortest: number;
  published: LengthRange;
}

export const REGIMES = ['core', 'short-to-long', 'long-to-short'] as const;
export type Regime = (typeof REGIMES)[number];

export interface RegimeSettings {
  regime: Regime;
  /** The lengths that the regime splits. It is apart from the cells asked for, so an item never depends on them. */
  span: LengthRange | 'published';
  heldOut: number;
}

export interface GridSettings extends RegimeSettings {
  types: number[];
  lengths: number[] | 'published';
  includeSeen: boolean;
}

export interface GridCell extends Cell {
  /** Whether the regime shows this length to the model. False throughout the core regime, which has no split. */
  seen: boolean;
}

export interface LengthSplit {
  seen: number[];
  tested: number[];
  isTested(length: number): boolean;
}

export function cellKey({ type, length }: Cell): string {
  return `${type}:${length}`;
}

export function splitLengths(itemType: ItemType, { regime, span, heldOut }: RegimeSettings): LengthSplit {
  const [first, last] = span === 'published' ? itemType.published : span;
  const lengths = integers(Math.max(first, itemType.shortest), Math.max(last, itemType.shortest));
  if (regime === 'core') return { seen: lengths, tested: lengths, isTested: () => true };
  if (lengths.length <= heldOut) {
    throw new Error(
      `Type ${itemType.type} has ${lengths.length} lengths from ${first} to ${last}, so holding out ${heldOut} ` +
        'leaves none to see. Hold out fewer, or widen the lengths that the regime spans.',
    );
  }
  const isTested = (length: number) =>
    regime === 'short-to-long' ? length > last - heldOut : length < lengths[0] + heldOut;
  return { seen: lengths.filter((length) => !isTested(length)), tested: lengths.filter(isTested), isTested };
}

/** The cells to fill, by type and then by length. Cells that cannot exist are left out. */
export function gridCells(itemTypes: readonly ItemType[], settings: GridSettings): GridCell[] {
  const possible = itemTypes
    .filter(({ type }) => settings.types.includes(type))
    .flatMap((itemType) => {
      const split = splitLengths(itemType, settings);
      const lengths = settings.lengths === 'published' ? integers(...itemType.published) : settings.lengths;
      return [...new Set(lengths)]
        .filter((length) => length >= itemType.shortest)
        .sort((a, b) => a - b)
        .map((length) => ({ type: itemType.type, length, seen: !split.isTested(length) }));
    });
  if (possible.length === 0) throw new Error('No item of these types can be that short. Choose longer lengths.');
  const cells = possible.filter((cell) => settings.includeSeen || !cell.seen);
  if (cells.length === 0) {
    throw new Error(
      `The ${settings.regime} regime tests none of these lengths. Choose others, or change the span that it splits.`,
    );
  }
  return cells;
}
