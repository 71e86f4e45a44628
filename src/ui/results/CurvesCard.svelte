<script lang="ts">
  import type { Snippet } from 'svelte';
  import { TARGETS, type Curve, type Target } from '../../probes/curve';
  import type { RunSpec } from '../../experiments/spec';
  import Segmented from '../controls/Segmented.svelte';
  import Term from '../controls/Term.svelte';
  import { curveFigure } from '../../figures/curves';
  import { specTitle } from '../../figures/figure';
  import { TARGET_NAMES } from '../../figures/probe-names';
  import Plot from './Plot.svelte';

  interface Props {
    spec: RunSpec;
    target: Target;
    layers: number | undefined;
    /** One for each seed. */
    curves: Curve[];
    /** Why there is no curve. */
    message?: string;
    /** Says where the probes read. */
    children: Snippet;
  }
  let { spec, target = $bindable(), layers, curves, message, children }: Props = $props();
  const figure = $derived(curveFigure.bind(undefined, specTitle(spec), target, layers, curves));
  const obstacle = $derived(message ?? (curves.every(({ missing }) => missing) ? curves.at(0)?.missing : undefined));

  const BASELINES: Record<Target, string> = {
    correctness: 'knows only type, length and prompt size',
    type: 'knows only the prompt’s size and the question’s form',
    length: 'knows only the prompt’s size and the question’s form',
  };
</script>

<section class="card">
  <header>
    <h2>What can a probe read?</h2>
    <Segmented
      label="Probe target"
      options={TARGETS.map((name) => [name, TARGET_NAMES[name]] as const)}
      bind:value={() => target, (chosen) => (target = chosen ?? target)}
    />
  </header>
  <div class="stage">
    <Plot label="Probe score by layer" {figure} />
    {#if obstacle}<p class="message" role="status">{obstacle}</p>{/if}
  </div>
  <details class="note how-to-read">
    <summary>How to read it</summary>
    <p>
      A <Term name="probe" /> reads each <Term name="layer" />, and is scored by <Term name="held-out" />
      {#if target === 'type'}accuracy{:else}<Term name={target === 'length' ? 'R²' : 'AUC'} />{/if}. It must beat <Term
        name="shuffled labels"
      />. The finding is its gap over the <Term name="surface baseline" />, which {BASELINES[target]}.
      {#if target === 'correctness'}<Term name="within a cell" text="Within a cell" />, length cannot help it.{/if}
    </p>
    <p>{@render children()}</p>
  </details>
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
</style>
