<script lang="ts">
  import { MAX_PROBE_ITEMS, type Target } from '../../probes/curve';
  import { curveFigure } from '../figures/curves';
  import Segmented from '../Segmented.svelte';
  import type { Session } from '../session.svelte';
  import Plot from './Plot.svelte';

  const { session }: { session: Session } = $props();
  const layers = $derived(session.run?.model.layers);
  const figure = $derived(curveFigure.bind(undefined, session.shownExperiment, session.target, layers, session.curve));

  const BASELINES: Record<Target, string> = {
    correctness: 'knows only type, length and prompt size',
    type: 'knows only the prompt’s size and the hypothesis’s form',
    length: 'knows only the prompt’s size and the hypothesis’s form',
  };
  const message = $derived.by(() => {
    if (!session.run) return 'A linear probe reads each layer as the model answers. Its curve appears here.';
    if (session.curveError) return session.curveError;
    if (session.curve) return session.curve.missing;
    return session.run.results.length > 0 ? 'Fitting…' : 'Waiting for the first answers.';
  });
</script>

<section class="card">
  <header>
    <h2>What does it know?</h2>
    <Segmented
      label="Probe target"
      options={[
        ['correctness', 'Correctness'],
        ['type', 'Type'],
        ['length', 'Length'],
      ]}
      bind:value={() => session.target, (target) => session.showCurve(target ?? session.target, session.draft.position)}
    />
  </header>
  <div class="stage">
    <Plot label="Probe score by layer" {figure} />
    {#if message}<p class="message" role="status">{message}</p>{/if}
  </div>
  <p class="note">
    <label>
      Read at the last token of the
      <select bind:value={() => session.draft.position, (position) => session.showCurve(session.target, position)}>
        <option value="answer">answer</option>
        <option value="prompt">prompt</option>
      </select>
    </label>. The finding is the gap over the surface baseline, which {BASELINES[session.target]}.
    {#if session.run && session.run.results.length > MAX_PROBE_ITEMS}
      Probes use the first {MAX_PROBE_ITEMS.toLocaleString('en')} items.
    {/if}
  </p>
</section>

<style>
  .stage {
    position: relative;
  }
  .message {
    position: absolute;
    top: 38%;
    right: 12%;
    left: 22%;
    padding: 0.6rem;
    background: var(--card);
    color: var(--muted);
    text-align: center;
  }
  select {
    padding: 0 0.15rem;
    border-radius: 5px;
  }
</style>
