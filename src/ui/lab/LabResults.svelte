<script lang="ts">
  import { untrack } from 'svelte';
  import { TOKEN_POSITIONS } from '../../probes/places';
  import type { LabResult } from '../../jobs/lab/examination';
  import type { Fit } from '../../jobs/live-fits';
  import { addressOf, type LabTab } from '../views';
  import AccuracyCard from './AccuracyCard.svelte';
  import { ItemList } from './item-list.svelte';
  import type { LabSession, LabView } from './lab-session.svelte';
  import LabItemsCard from './LabItemsCard.svelte';
  import LensCard from './LensCard.svelte';
  import MapCard from './MapCard.svelte';
  import PathwaysCard from './PathwaysCard.svelte';
  import TransferCard from './TransferCard.svelte';

  const { lab, view, tab }: { lab: LabSession; view: LabView; tab: LabTab } = $props();
  const { job: current, results } = $derived(view);
  const list = $derived(new ItemList(current.analyses.scope(lab.focus.scope), () => results));
  let picked = $state.raw<LabResult>();
  const lensItem = $derived(picked && list.inCell.includes(picked) ? picked : list.shown.at(0));

  const figureFits = $derived.by((): Fit<unknown>[] => {
    const { analyses } = current;
    const focus = { ...lab.focus };
    const positions = [focus.position, ...TOKEN_POSITIONS.filter((position) => position !== focus.position)];
    return {
      transfer: [analyses.transfer(focus)],
      map: positions.map((position) => analyses.curve({ ...focus, position })),
      pathways: current.pathwayFits(focus.site),
      lens: [],
      accuracy: [],
    }[tab];
  });
  const wanted = $derived.by(() => {
    const sets = current.plan.sets.filter(({ name }) => list.shown.some(({ set }) => set === name));
    return [...figureFits, ...sets.map(({ name }) => current.analyses.verdicts(name, { ...lab.focus }))];
  });
  $effect(() => {
    const { fits } = current;
    const shown = wanted;
    untrack(() => fits.want(shown));
  });
  $effect(() => {
    const { fits } = current;
    return () => fits.want([]);
  });
  const isFitting = $derived(
    current.hasActivations && results.length > 0 && wanted.some((fit) => !view.job.fits.isFresh(fit)),
  );
  /** What a lab file was saved with, where it lacks the figure that is asked for. */
  const savedFocus = $derived(
    figureFits.some((fit) => !current.fits.isFresh(fit)) ? current.head.file?.focus : undefined,
  );

  function showLens(result: LabResult) {
    picked = result;
    location.hash = addressOf('probes', 'lens');
    scrollTo({ top: 0 });
  }
</script>

{#if savedFocus}
  <div class="banner" role="status">
    <p>The file holds no probe for this choice, and no activations to fit one on.</p>
    <button onclick={() => (lab.focus = { ...savedFocus })}>Back to the saved choice</button>
  </div>
{/if}
<div class="figure" aria-busy={isFitting}>
  {#if tab === 'transfer'}
    <TransferCard {view} bind:focus={lab.focus} />
  {:else if tab === 'map'}
    <MapCard {view} bind:focus={lab.focus} />
  {:else if tab === 'pathways'}
    <PathwaysCard {lab} />
  {:else if tab === 'lens'}
    <LensCard {view} bind:focus={lab.focus} item={lensItem} />
  {:else}
    <AccuracyCard {view} bind:focus={lab.focus} bind:chosen={list.cell} />
  {/if}
  {#if isFitting && view.status !== 'running' && !view.job.fits.error}<p class="note fitting">Fitting…</p>{/if}
</div>
{#if results.length > 0}<LabItemsCard {view} focus={lab.focus} {list} onlens={showLens} />{/if}

<style>
  .figure {
    position: relative;
  }
  .fitting {
    position: absolute;
    top: -0.65rem;
    left: 50%;
    padding: 0 0.6rem;
    border-radius: 1rem;
    background: var(--accent-wash);
    color: var(--accent);
  }
</style>
