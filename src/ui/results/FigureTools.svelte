<script lang="ts">
  import { fromBase64 } from '../../text/base64';
  import { download } from '../downloads';
  import type { Canvas, Figure } from '../figures/figure';
  import { imageOf } from '../figures/painter';
  import { tablesOf } from '../figures/table';

  interface Props {
    label: string;
    figure: (canvas: Canvas) => Figure;
    drawn: Figure | undefined;
    canvas: Canvas;
  }
  const { label, figure, drawn, canvas }: Props = $props();
  /** An export from a phone is still fit for a slide. */
  const LEAST_WIDTH = 760;
  let isTable = $state(false);
  const tables = $derived(isTable && drawn ? tablesOf(drawn) : []);

  async function save(format: 'svg' | 'png') {
    const url = await imageOf(figure({ width: Math.max(LEAST_WIDTH, canvas.width), height: canvas.height }), format);
    const content = url.slice(url.indexOf(',') + 1);
    const blob =
      format === 'svg'
        ? new Blob([decodeURIComponent(content)], { type: 'image/svg+xml' })
        : new Blob([fromBase64(content)], { type: 'image/png' });
    download(`${label.toLowerCase().replace(/\W+/g, '-')}.${format}`, blob);
  }
</script>

<div class="figure-tools">
  <button class="quiet" aria-label="Table: {label}" aria-pressed={isTable} onclick={() => (isTable = !isTable)}>
    Table
  </button>
  <button class="quiet" aria-label="SVG: {label}" onclick={() => save('svg')}>SVG</button>
  <button class="quiet" aria-label="PNG: {label}" onclick={() => save('png')}>PNG</button>
</div>
{#if isTable && tables.length === 0}<p class="empty">There are no numbers yet.</p>{/if}
{#each tables as { caption, columns, rows }, index (index)}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div class="scroll" role="group" aria-label={caption || label} tabindex="0">
    <table class="numbers">
      <caption>{caption || label}</caption>
      <thead>
        <tr>
          {#each columns as column, place (place)}<th scope="col">{column || 'Series'}</th>{/each}
        </tr>
      </thead>
      <tbody>
        {#each rows as [name, ...values], row (row)}
          <tr>
            <th scope="row">{name}</th>
            {#each values as value, place (place)}<td>{value}</td>{/each}
          </tr>
        {/each}
      </tbody>
    </table>
  </div>
{/each}

<style>
  .figure-tools {
    display: flex;
    justify-content: end;
  }
  .scroll {
    margin-bottom: 0.6rem;
  }
</style>
