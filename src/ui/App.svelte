<script lang="ts">
  import type { Cell } from '../tasks/grid';
  import CurvesCard from './results/CurvesCard.svelte';
  import HeatmapCard from './results/HeatmapCard.svelte';
  import ItemsCard from './results/ItemsCard.svelte';
  import StatusBar from './results/StatusBar.svelte';
  import type { Session } from './session.svelte';
  import SetupColumn from './setup/SetupColumn.svelte';

  const { session }: { session: Session } = $props();
  let chosen = $state.raw<Cell>();
</script>

<svelte:window onbeforeunload={(event) => session.isRunning && event.preventDefault()} />

<div class="page">
  <SetupColumn {session} />
  <main>
    <StatusBar {session} />
    <div class="figures">
      <HeatmapCard {session} bind:chosen />
      <CurvesCard {session} />
    </div>
    <ItemsCard run={session.run} bind:chosen />
  </main>
</div>

<style>
  .page {
    display: grid;
    grid-template-columns: 21rem minmax(0, 1fr);
    min-height: 100vh;
  }
  main {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 1rem;
    padding: 1rem 1.25rem 2rem;
  }
  .figures {
    display: grid;
    grid-template-columns: minmax(0, 4fr) minmax(0, 3fr);
    gap: 1rem;
  }
  @media (width < 1200px) {
    .figures {
      grid-template-columns: minmax(0, 1fr);
    }
  }
  @media (width < 800px) {
    .page {
      grid-template-columns: minmax(0, 1fr);
    }
    main {
      padding: 0.75rem;
    }
  }
</style>
