<script lang="ts">
  import { untrack } from 'svelte';
  import { interventionName, withoutIntervention } from '../../experiments/interventions';
  import { shortName } from '../../experiments/models/listed';
  import Segmented from '../controls/Segmented.svelte';
  import Term from '../controls/Term.svelte';
  import Plot from '../results/Plot.svelte';
  import { addressOf } from '../views';
  import type { Inspected, InspectSession } from './inspect-session.svelte';
  import { ablationFigure, mapHeight } from '../../figures/surgery';
  import type { Surgery } from './surgery.svelte';

  const { inspect, answered, surgery }: { inspect: InspectSession; answered: Inspected; surgery: Surgery } = $props();
  const { session } = $derived(inspect);
  const { layers, heads, name } = $derived(answered.model);
  const { ablateHeads = [], ablateMlps = [], ablation = 'zero' } = $derived(session.draft);
  const chosen = $derived([
    ...ablateHeads.map(([layer, head]) => ({ layer, head })),
    ...ablateMlps.map((layer) => ({ layer })),
  ]);
  const map = $derived(surgery.ablated?.kind === ablation ? surgery.ablated.map : undefined);
  const change = $derived(interventionName(answered.spec.experiment));
  const shown = (text: string) => text.trim() || '(empty)';

  // A tiny model's sweep takes a moment.
  let swept: unknown[] = [];
  $effect(() => {
    if (
      !answered.spec.recipe ||
      session.host.isBusy ||
      inspect.isAsking ||
      (swept[0] === surgery && swept[1] === ablation)
    )
      return;
    swept = [surgery, ablation];
    untrack(() => void surgery.sweepAblations());
  });

  function toggled<Part>(parts: Part[], part: Part): Part[] | undefined {
    const others = parts.filter((ablated) => String(ablated) !== String(part));
    const next = others.length < parts.length ? others : [...parts, part];
    return next.length > 0 ? next : undefined;
  }

  function toggle({ row, column }: { row: number; column: number }) {
    if (column < heads) session.draft.ablateHeads = toggled(ablateHeads, [row + 1, column + 1]);
    else session.draft.ablateMlps = toggled(ablateMlps, row + 1);
  }

  function runGrid() {
    void session.restartWith($state.snapshot(session.draft));
    location.hash = addressOf('run');
  }
</script>

<section class="card" aria-label="Ablation">
  <header>
    <h2>Which parts does the answer need?</h2>
    <div class="tools">
      <Segmented
        label="What takes a part’s place"
        options={[
          ['zero', 'Zero'],
          ['mean', 'Mean'],
        ]}
        bind:value={() => ablation, (kind) => (session.draft.ablation = kind)}
      />
      {#if !answered.spec.recipe}
        <button disabled={session.host.isBusy} onclick={() => surgery.sweepAblations()}>
          Try each of {layers * (heads + 1)} parts
        </button>
      {/if}
    </div>
  </header>
  <dl class="answers" aria-live="polite">
    <dt>As it is</dt>
    <dd>{shown(answered.plain.completion.text)}</dd>
    <dt>Changed</dt>
    <dd>
      {#if change}{shown(answered.completion.text)} <span class="note">with {change}</span>
      {:else}<span class="note">
          Choose a <Term name="head" /> or an <Term name="MLP" /> below, to <Term name="ablation" text="ablate" /> it.
        </span>{/if}
    </dd>
  </dl>
  <Plot
    label="Ablation by layer and head"
    height={mapHeight(layers)}
    figure={ablationFigure.bind(undefined, { title: shortName(name), layers, heads, chosen }, map)}
    oncell={toggle}
  />
  <div class="tools">
    <p class="note">
      The map scores {answered.posed.gold === undefined ? 'the model’s own' : 'the right'} answer. One item may be unlike
      the rest.
    </p>
    {#if change}
      <button onclick={runGrid}>Run the whole grid with this change</button>
      <button onclick={() => (session.draft = withoutIntervention($state.snapshot(session.draft)))}>
        Undo all changes
      </button>
    {/if}
  </div>
</section>
