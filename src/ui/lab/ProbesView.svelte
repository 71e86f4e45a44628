<script lang="ts">
  import { untrack } from 'svelte';
  import type { QuestionSet } from '../../tasks/questions/question-set';
  import FileDrop from '../controls/FileDrop.svelte';
  import Frame from '../Frame.svelte';
  import { taskShelf } from '../tasks/task-shelf.svelte';
  import { addressOf, LAB_TABS, type LabTab } from '../views';
  import FileDialog from './FileDialog.svelte';
  import type { LabSession } from './lab-session.svelte';
  import LabControls from './LabControls.svelte';
  import { optionsOf } from './labels';
  import LabResults from './LabResults.svelte';
  import LabSettings from './LabSettings.svelte';
  import LabStatus from './LabStatus.svelte';
  import PathwaysCard from './PathwaysCard.svelte';
  import { provenanceLine } from '../../figures/provenance';
  import { setProvenance } from '../results/provenance-context';

  const { lab, path }: { lab: LabSession; path: string[] } = $props();
  const tab = $derived(Object.hasOwn(LAB_TABS, path[0]) ? (path[0] as LabTab) : 'transfer');
  const isBusy = $derived(lab.session.host.isBusy);
  const sets = $derived(lab.sets);
  const file = $derived(sets.waiting.at(0));

  const PROMISES: Record<LabTab, string> = {
    transfer: 'Whether a probe that learns to spot wrong answers on one set can spot them on another.',
    map: 'Which layers, at which tokens, hold what the model knows.',
    pathways: 'Whether a probe’s verdict rests on the question, or on the answer alone.',
    lens: 'At which layer the right answer comes to the top.',
    accuracy: 'How often the model is right, by type and length.',
  };

  $effect(() => {
    void isBusy;
    untrack(() => void lab.welcome());
  });

  function finishFile(set?: QuestionSet) {
    sets.waiting = sets.waiting.slice(1);
    if (set) lab.useSet(taskShelf.addSet(set));
  }

  setProvenance(() => lab.shown && provenanceLine(lab.shown.job.model, lab.shown.job.spec.experiment.seed));
</script>

<FileDrop ondrop={(files) => lab.openFiles(files)} />

<Frame view="probes" {isBusy}>
  {#snippet settings()}<LabSettings {lab} />{/snippet}
  {#snippet controls()}<LabControls {lab} />{/snippet}
  <LabStatus {lab} />
  {#if lab.session.desk.error}<p class="problem" role="alert">{lab.session.desk.error}</p>{/if}
  <nav aria-label="Figures">
    {#each optionsOf(LAB_TABS) as [name, caption] (name)}
      <a href={addressOf('probes', name)} aria-current={name === tab ? 'page' : undefined}>{caption}</a>
    {/each}
  </nav>
  {#if lab.shown}
    <LabResults {lab} view={lab.shown} {tab} />
  {:else if tab === 'pathways'}
    <PathwaysCard {lab} />
  {:else}
    <section class="card empty">
      <h2>{PROMISES[tab]}</h2>
      <p class="note">One run fills in all five figures, as the answers arrive.</p>
    </section>
  {/if}
</Frame>
{#if file}{#key file}<FileDialog {file} prompting={lab.draft} ondone={finishFile} />{/key}{/if}

<style>
  nav {
    display: flex;
    flex-wrap: wrap;
    gap: 0.3rem;
  }
  a {
    padding: 0.35rem 0.9rem;
    border-radius: 1rem;
    color: var(--muted);
    font-weight: 560;
    text-decoration: none;
  }
  a:hover {
    color: var(--accent);
  }
  a[aria-current] {
    background: var(--accent);
    color: var(--on-accent);
  }
  .empty {
    display: grid;
    place-content: center;
    gap: 0.3rem;
    min-height: 24rem;
    text-align: center;
  }
</style>
