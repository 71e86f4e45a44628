<script lang="ts">
  import type { Benchmark } from '../../jobs/timing/device-benchmark';
  import CopyButton from '../controls/CopyButton.svelte';
  import { BENCHMARK_COLUMNS, benchmarkCells, benchmarkReport, benchmarkSetting } from './benchmark-report';

  const { benchmark, onclose }: { benchmark: Benchmark; onclose: () => void } = $props();
  const report = $derived(benchmarkReport(benchmark.model, benchmark.rows));
</script>

<section class="card" aria-label="Benchmark">
  <header>
    <h2>How fast is this device?</h2>
    <div class="tools">
      <CopyButton caption="Copy result" text={() => report} />
      <button onclick={onclose}>Close</button>
    </div>
  </header>
  <div class="scroll">
    <table class="numbers">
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
</section>

<style>
  section {
    display: grid;
    gap: 0.5rem;
  }
  td:nth-child(3) {
    font-weight: 650;
  }
</style>
