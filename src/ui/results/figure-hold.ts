import { createContext } from 'svelte';

/** Plotly holds the page's thread while it starts, so a view may ask figures to wait for more urgent work. */
export const [getFigureHold, setFigureHold] = createContext<() => boolean>();
