<script lang="ts">
  import { onDestroy } from 'svelte';
  import { appearance } from '../appearance.svelte';
  import type { Canvas, Figure } from '../figures/figure';
  import { loadPlotly, painter } from '../figures/painter';
  import { textOf } from '../figures/table';
  import { darkened } from '../figures/theme';
  import { cursorAfter, type Cursor } from './cell-cursor';
  import { getFigureHold } from './figure-hold';
  import FigureTools from './FigureTools.svelte';

  interface Props {
    label: string;
    /** Called for each drawing, so that a fast run does not build figures that nobody sees. */
    figure: (canvas: Canvas) => Figure;
    /** In rem. The default is a full panel. */
    height?: number;
    /** A click on a cell, or Enter on it. `y` is its row. */
    oncell?: (cell: { x: number; y: number }) => void;
  }
  const { label, figure, height: rems, oncell }: Props = $props();

  const GAP_MS = { least: 150, most: 2000 };
  const isHeld = getFigureHold();
  const paint = painter(({ data, x, y }) => data.type === 'heatmap' && oncell?.({ x: Number(x), y: Number(y) }));

  let element = $state<HTMLDivElement>();
  let width = $state(0);
  let height = $state(0);
  let drawn = $state.raw<Figure>();
  let cursor = $state.raw<Cursor>();
  let failure = $state<string>();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let freeAt = 0;
  let isStale = false;

  // A figure is drawn at the size that suits its type, and scaled up with the page's.
  const { scale, isDark } = $derived(appearance);
  const canvas = $derived({ width: Math.floor(width / scale), height: Math.floor(height / scale), isDark });
  const grid = $derived(drawn?.grid);
  const spoken = $derived(cursor && textOf(grid?.cells[cursor.row]?.[cursor.column]?.hover ?? '', '. '));

  async function draw() {
    const plotly = await loadPlotly();
    isStale = false;
    if (!element || width === 0) return;
    const start = performance.now();
    const made = figure(canvas);
    await paint(plotly, element, canvas.isDark ? darkened(made) : made);
    drawn = made;
    // Drawing takes at most a fifth of the page's time. In a hidden tab it waits, which is no reason to rest.
    freeAt = performance.now() + Math.min(GAP_MS.most, Math.max(GAP_MS.least, 4 * (performance.now() - start)));
  }

  /** One drawing at a time, since a late one would put old values over new. */
  function schedule() {
    timer ??= setTimeout(async () => {
      await draw().catch(() => (failure = 'The figure could not be drawn. Reload the page.'));
      timer = undefined;
      if (isStale && !failure) schedule();
    }, freeAt - performance.now());
  }

  $effect(() => {
    void [figure, canvas];
    if (isHeld()) return;
    isStale = true;
    schedule();
  });
  onDestroy(() => clearTimeout(timer));

  function onkeydown(event: KeyboardEvent) {
    if (!grid) return;
    const isChoice = event.key === 'Enter' || event.key === ' ';
    const next = cursorAfter(grid, cursor, event.key);
    if (!next && !isChoice) return;
    event.preventDefault();
    if (isChoice && cursor) oncell?.({ x: grid.x[cursor.column], y: cursor.row });
    cursor = next ?? cursor;
  }

  /** As shares of the figure, from its margins and the rows' part of its height. */
  const ring = $derived.by(() => {
    if (!cursor || !grid || !drawn) return undefined;
    const { margin: { l = 0, r = 0, t = 0, b = 0 } = {}, yaxis } = drawn.layout;
    const across = (canvas.width - l - r) / grid.columns.length;
    const down = ((canvas.height - t - b) * (1 - (yaxis?.domain?.[0] ?? 0))) / grid.rows.length;
    const [left, top] = [l + cursor.column * across, t + cursor.row * down];
    return { left: scale * left, top: scale * top, width: scale * across, height: scale * down };
  });
</script>

<div class="whole">
  {#if failure}<p class="problem" role="alert">{failure}</p>{/if}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div
    class="frame"
    style:height={rems && `${rems}rem`}
    role={grid ? 'application' : undefined}
    aria-label={grid && `Cells of: ${label}. Arrow keys move${oncell ? ', and Enter chooses' : ''}.`}
    tabindex={grid ? 0 : undefined}
    {onkeydown}
    onfocus={({ currentTarget }) =>
      grid && currentTarget.matches(':focus-visible') && (cursor ??= cursorAfter(grid, undefined, 'Home'))}
    onblur={() => (cursor = undefined)}
    bind:clientWidth={width}
    bind:clientHeight={height}
  >
    {#if !drawn && !failure}<div class="skeleton"></div>{/if}
    <div class="plot" role="figure" aria-label={label} style:transform="scale({scale})" bind:this={element}></div>
    {#if ring}
      <div
        class="ring"
        style:left="{ring.left}px"
        style:top="{ring.top}px"
        style:width="{ring.width}px"
        style:height="{ring.height}px"
      ></div>
    {/if}
    <p class={{ spoken }} aria-live="polite">{spoken}</p>
  </div>
  <FigureTools {label} {figure} {drawn} {canvas} />
</div>

<style>
  .whole {
    min-width: 0;
  }
  .frame {
    position: relative;
    height: clamp(28rem, 54vh, 52rem);
    border-radius: 0.4rem;
  }
  .plot {
    position: absolute;
    transform-origin: 0 0;
  }
  .skeleton {
    position: absolute;
    inset: 0.5rem 0;
    border-radius: 0.5rem;
    background: var(--page);
  }
  .ring {
    position: absolute;
    border: 3px solid var(--accent);
    border-radius: 3px;
    outline: 2px solid var(--card);
    pointer-events: none;
  }
  .spoken {
    position: absolute;
    inset: auto 0 0;
    padding: 0.4rem 0.7rem;
    border: 1px solid var(--accent);
    border-radius: 0.5rem;
    background: var(--card);
  }
</style>
