<script lang="ts">
  import type { Figure } from '../../figures/figure';
  import { tablesOf } from '../../figures/table';

  const { label, figure }: { label: string; figure: Figure } = $props();
  const tables = $derived(tablesOf(figure));
</script>

{#if tables.length === 0}<p class="empty">There are no numbers yet.</p>{/if}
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
  .scroll {
    margin-bottom: 0.6rem;
  }
</style>
