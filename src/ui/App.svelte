<script lang="ts">
  import { setFigureHold } from './results/figure-hold';
  import RunView from './RunView.svelte';
  import type { Session } from './session.svelte';
  import type { TrainingSession } from './train/training-session.svelte';
  import TrainView from './train/TrainView.svelte';
  import { addressOf, currentView } from './views';

  const { session, training }: { session: Session; training: TrainingSession } = $props();
  let view = $state(currentView());

  // The engine needs a few turns of the page's thread to start. After that it works beside Plotly.
  setFigureHold(() => view === 'run' && session.isStarting);

  function runModel(name: string) {
    void session.runModel(name);
    location.hash = addressOf('run');
  }
</script>

<svelte:window
  onhashchange={() => (view = currentView())}
  onbeforeunload={(event) => (session.isWorthKeeping || training.isBusy) && event.preventDefault()}
/>

{#if view === 'train'}
  <TrainView {training} onrun={runModel} />
{:else}
  <RunView {session} />
{/if}
