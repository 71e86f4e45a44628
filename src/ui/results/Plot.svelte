<script lang="ts">
  import type { PlotDatum, PlotlyHTMLElement } from 'plotly.js';
  import { onDestroy } from 'svelte';
  import type { Figure, Size } from '../figures/figure';
  import { getFigureHold } from './figure-hold';

  interface Props {
    label: string;
    /** Called for each drawing, so that a fast run does not build figures that nobody sees. */
    figure: (size: Size) => Figure;
    /** A strip, where the default is a full panel. */
    isShort?: boolean;
    onpoint?: (point: PlotDatum) => void;
  }
  const { label, figure, isShort = false, onpoint }: Props = $props();

  const MIN_GAP_MS = 150;
  const isHeld = getFigureHold();

  let element = $state<HTMLDivElement>();
  let width = $state(0);
  let height = $state(0);
  let failure = $state<string>();
  let plot: PlotlyHTMLElement | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let freeAt = 0;

  async function draw() {
    // Plotly measures text once, so the font must be there first.
    const [{ default: Plotly }] = await Promise.all([
      import('plotly.js-cartesian-dist-min'),
      document.fonts.load('12px Inter').catch(() => []),
    ]);
    timer = undefined;
    if (!element || width === 0) return;
    const start = performance.now();
    const { data, layout } = figure({ width, height });
    const drawn = await Plotly.react(element, data, layout, {
      displaylogo: false,
      modeBarButtons: [['toImage']],
      toImageButtonOptions: { filename: 'lengthwise', scale: 2 },
    });
    if (!plot) drawn.on('plotly_click', ({ points }) => onpoint?.(points[0]));
    plot = drawn;
    // Drawing takes at most a fifth of the page's time.
    freeAt = performance.now() + Math.max(MIN_GAP_MS, 4 * (performance.now() - start));
  }

  $effect(() => {
    void [figure, width, height];
    if (isHeld()) return;
    timer ??= setTimeout(() => {
      draw().catch(() => (failure = 'The figure could not be drawn. Save the run, and reload the page.'));
    }, freeAt - performance.now());
  });
  onDestroy(() => clearTimeout(timer));
</script>

{#if failure}<p class="problem" role="alert">{failure}</p>{/if}
<div class={['frame', { isShort }]} bind:clientWidth={width} bind:clientHeight={height}>
  <div class="plot" role="figure" aria-label={label} bind:this={element}></div>
</div>

<style>
  .frame {
    position: relative;
    height: clamp(31rem, 56vh, 52rem);
  }
  .isShort {
    height: 8.5rem;
  }
  .plot {
    position: absolute;
  }
</style>
