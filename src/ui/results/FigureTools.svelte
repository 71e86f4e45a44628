<script lang="ts">
  import { provenanceInView } from './provenance-context';
  import { download } from '../downloads';
  import type { Canvas, Figure } from '../../figures/figure';

  interface Props {
    label: string;
    figure: (canvas: Canvas) => Figure;
    drawn: Figure | undefined;
    canvas: Canvas;
    hidden: string[];
    isUnfolded: boolean;
  }

  let { label, figure, drawn, canvas, hidden, isUnfolded = $bindable() }: Props = $props();
  const provenance = provenanceInView();
  /** An export from a phone is still fit for a slide. */
  const LEAST_WIDTH = 760;
  let isTable = $state(false);

  async function pngOf(svg: Blob): Promise<Blob> {
    const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
    await image.decode().finally(() => URL.revokeObjectURL(image.src));
    const surface = new OffscreenCanvas(2 * image.width, 2 * image.height);
    surface.getContext('2d')?.drawImage(image, 0, 0, surface.width, surface.height);
    return surface.convertToBlob();
  }

  async function save(format: 'svg' | 'png') {
    const { standaloneSvg } = await import('../../figures/standalone');
    const made = figure({ width: Math.max(LEAST_WIDTH, canvas.width), height: canvas.height, isUnfolded });
    const svg = new Blob([standaloneSvg(made, provenance(), hidden)], { type: 'image/svg+xml' });
    download(`${label.toLowerCase().replace(/\W+/g, '-')}.${format}`, format === 'svg' ? svg : await pngOf(svg));
  }
</script>

<div class="figure-tools">
  {#if drawn?.canUnfold}<button
      class="quiet"
      aria-label="All baselines: {label}"
      aria-pressed={isUnfolded}
      onclick={() => (isUnfolded = !isUnfolded)}
    >
      All baselines
    </button>{/if}
  <button class="quiet" aria-label="Table: {label}" aria-pressed={isTable} onclick={() => (isTable = !isTable)}>
    Table
  </button>
  <button class="quiet" aria-label="SVG: {label}" onclick={() => save('svg')}>SVG</button>
  <button class="quiet" aria-label="PNG: {label}" onclick={() => save('png')}>PNG</button>
</div>
{#if isTable && drawn}
  {#await import('./FigureTables.svelte') then { default: FigureTables }}<FigureTables
      {label}
      figure={figure({ ...canvas, isUnfolded: true })}
    />{/await}
{/if}

<style>
  .figure-tools {
    display: flex;
    justify-content: end;
  }
</style>
