<script lang="ts">
  import type { BenchmarkView } from '../session.svelte';
  import { BENCHMARK_COLUMNS, benchmarkCells, benchmarkReport, benchmarkSetting } from './benchmark-report';

  const { benchmark, onclose }: { benchmark: BenchmarkView; onclose: () => void } = $props();
  const report = $derived(benchmarkReport(benchmark.model, benchmark.rows));
  let copying = $state<'copied' | 'refused'>();

  async function copy() {
    try {
      await navigator.clipboard.writeText(report);
      copying = 'copied';
    } catch {
      copying = 'refused';
    }
  }
</script>

<section class="card" aria-label="Benchmark">
  <header>
    <h2>How fast is this device?</h2>
    <div>
      <button onclick={copy}>{copying === 'copied' ? 'Copied' : 'Copy result'}</button>
      <button onclick={onclose}>Close</button>
    </div>
  </header>
  <div class="scroll">
    <table>
      <thead>
        <tr>
          {#each BENCHMARK_COLUMNS as column (column)}<th scope="col">{column}</th>{/each}
        </tr>
      </thead>
      <tbody>
        {#each benchmark.rows as row (row.workload)}
          <tr>
            {#each benchmarkCells(row) as cell, column (column)}<td>{cell}</td>{/each}
          </tr>
        {/each}
      </tbody>
    </table>
  </div>
  <p class="note">
    {benchmarkSetting(benchmark.model)}, with every layer captured. Prompt tokens count in full, shared or not.
  </p>
  {#if copying === 'refused'}
    <textarea readonly rows="7" aria-label="The browser refused to copy. Select this text instead.">{report}</textarea>
  {/if}
</section>

<style>
  section {
    display: grid;
    gap: 0.5rem;
  }
  button {
    padding-block: 0.2rem;
  }
  .scroll {
    overflow-x: auto;
  }
  table {
    width: 100%;
    border-collapse: collapse;
  }
  th,
  td {
    padding: 0.4rem 0 0.4rem 1rem;
    border-bottom: 1px solid var(--line);
    text-align: right;
    white-space: nowrap;
  }
  th {
    color: var(--muted);
    font-size: 0.86rem;
    font-weight: 560;
  }
  tr > :first-child {
    padding-left: 0;
    text-align: left;
  }
  td:nth-child(3) {
    font-weight: 650;
  }
</style>
