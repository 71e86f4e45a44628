import type { RowEdit } from '../compute/operations';

/** A change to the model's activations, as a request carries it. */
export interface Edit extends Omit<RowEdit, 'rows'> {
  site: 'heads' | 'mlp' | 'residual';
  /** Tokens are shared between requests whose edits have the same names, so another change needs another name. */
  name: string;
  /** The first and last position that it changes, or else all. Under 0 they count from the prompt's end. */
  from?: number;
  to?: number;
}

/** With every position counted from the start. */
export function placed(edits: Edit[] = [], promptTokens: number): Edit[] {
  const at = (position: number) => (position < 0 ? promptTokens + position : position);
  return edits.map(({ from = 0, to = Infinity, ...edit }) => ({ ...edit, from: at(from), to: at(to) }));
}

export function editsAt(edits: Edit[], position: number): Edit[] {
  return edits.filter(({ from = 0, to = Infinity }) => from <= position && position <= to);
}
