import { integers } from '../stats/series';

/** The residual stream, and what each block's attention and MLP add to it. */
export const SITES = ['residual', 'attention', 'mlp'] as const;
export type Site = (typeof SITES)[number];

/** Layer 0 is the embedding, which only the residual stream has. */
export function layersAt(site: Site, layers: number): number[] {
  return integers(site === 'residual' ? 0 : 1, layers);
}

/**
 * The prompt's last token; the token before the exact answer, its first and last, and the one after it; and the last
 * token generated.
 */
export const TOKEN_POSITIONS = ['prompt', 'before', 'first', 'last', 'after', 'final'] as const;
export type TokenPosition = (typeof TOKEN_POSITIONS)[number];

/** Where the knocked-out pass is read. */
export const PATHWAY_POSITION = 'last' satisfies TokenPosition;

export interface ModelShape {
  layers: number;
  width: number;
}

export const MAX_STORE_BYTES = 2e9;

/** The most that the store can take. Positions that fall on one token are kept once, so it is mostly less. */
export function storeBytes({ layers, width }: ModelShape, sites: readonly Site[], items: number): number {
  return items * (TOKEN_POSITIONS.length + 1) * sites.length * (layers + 1) * (2 * width + 4);
}
