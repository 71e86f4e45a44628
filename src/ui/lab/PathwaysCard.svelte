<script lang="ts">
  import { savedPanel } from '../../formats/lab-file';
  import { groupBy } from '../../stats/series';
  import { decodeText } from '../../text/encodings';
  import { messageOf } from '../../text/errors';
  import { formatBytes } from '../../text/units';
  import Term from '../controls/Term.svelte';
  import Plot from '../results/Plot.svelte';
  import Segmented from '../controls/Segmented.svelte';
  import { MIN_GROUP, PATHWAY_MEASURES, pathwaysFigure, type PathwayMeasure } from './figures/pathways';
  import FileInput from '../controls/FileInput.svelte';
  import FocusBar from './FocusBar.svelte';
  import type { LabSession } from './lab-session.svelte';

  const { lab }: { lab: LabSession } = $props();
  const MAX_FILE_BYTES = 300e6;
  let measure = $state<PathwayMeasure>('accuracy');
  let problem = $state<string>();
  const current = $derived(lab.view?.lab.panel(lab.focus.site));
  const panels = $derived([...lab.earlierPanels, ...(current ? [current] : [])]);
  const figure = $derived(pathwaysFigure.bind(undefined, panels, measure));
  const hidden = $derived([...groupBy(lab.view?.lab.plan.sets ?? [], ({ hides }) => hides)]);

  async function addSaved(files: File[]) {
    problem = undefined;
    for (const file of files) {
      try {
        if (file.size > MAX_FILE_BYTES) throw new Error(`It is larger than ${formatBytes(MAX_FILE_BYTES)}.`);
        const { text } = await decodeText(new Uint8Array(await file.arrayBuffer()));
        lab.keepPanel(savedPanel(text));
      } catch (error) {
        problem = `Cannot open ${file.name}: ${messageOf(error)}`;
      }
    }
  }
</script>

<section class="card">
  <header>
    <h2>Does the probe need the question?</h2>
    <Segmented
      label="Measure"
      options={(Object.keys(PATHWAY_MEASURES) as PathwayMeasure[]).map((key) => [key, PATHWAY_MEASURES[key].name])}
      bind:value={measure}
    />
  </header>
  <div class="tools">
    {#if lab.view}<FocusBar lab={lab.view.lab} bind:focus={lab.focus} shown={['site']} />{/if}
    <FileInput label="Saved results" accept=".json" onpick={addSaved}>Add a panel from saved results…</FileInput>
    {#each lab.earlierPanels as panel (panel)}
      <button onclick={() => (lab.earlierPanels = lab.earlierPanels.filter((other) => other !== panel))}>
        Remove {panel.model}
      </button>
    {/each}
  </div>
  {#if problem}<p class="problem" role="alert">{problem}</p>{/if}
  {#if panels.length > 0}<Plot label="Pathways by layer" {figure} />{/if}
  {#each panels as { model, sets }, index (index)}
    {#each sets.filter(({ missing }) => missing) as { name, missing }, index (index)}
      <p class="note"><b>{name}</b> has no lines{panels.length > 1 ? ` for ${model}` : ''}. {missing}</p>
    {/each}
  {/each}
  <p class="note">
    Each answer is read again with <Term name="attention" /> to the question’s key words blocked. Where that flips a layer’s
    <Term name="probe" />, the item is Q-anchored; otherwise it is A-anchored. Hollow marks are groups of under {MIN_GROUP},
    too small to mean anything. Run another model, and this one keeps its panel.
    {#each hidden as [hides, sets] (hides)}
      Blocked in {hidden.length > 1 ? sets.map(({ name }) => name).join(', ') : 'every question'}: {hides}.&nbsp;
    {/each}
  </p>
</section>
