<script lang="ts">
  import type { LabSource } from '../../jobs/lab/plan';
  import { GENERATED_NAMES, generatedTitle } from '../../tasks/questions/generated';
  import { PAPER_SETS, PRESET_IDS, presetPage, PRESETS, type PresetId } from '../../tasks/questions/presets';
  import { TASK_NAMES, TASKS, taskSetting } from '../../tasks/registry';
  import { counted } from '../../text/units';
  import FileInput from '../controls/FileInput.svelte';
  import Fold from '../setup/Fold.svelte';
  import type { LabSession } from './lab-session.svelte';
  import SetRow from './SetRow.svelte';
  import { taskShelf } from '../tasks/task-shelf.svelte';

  const { lab }: { lab: LabSession } = $props();
  const sets = $derived(lab.sets);

  function titled(title: string, isOfKind: (source: LabSource) => boolean): string {
    const { length } = sets.chosen.filter(isOfKind);
    return length > 0 ? `${title} (${length} chosen)` : title;
  }

  function choosePaper(ids: PresetId[]) {
    sets.chosen = sets.chosen.filter((source) => source.kind === 'set' && sets.files.includes(source.set));
    void sets.choosePresets(ids);
  }
</script>

<div class="files">
  <FileInput label="Question files" onpick={(files) => lab.openFiles(files)}>Add your own questions…</FileInput>
  <p class="note">Or drop a CSV, TSV, JSON, JSONL or Parquet file on the page.</p>
  <ul>
    {#each sets.files as set (set)}
      <SetRow {lab} name={set.name} source={{ kind: 'set', set }}>
        {counted(set.questions.length, 'question')}. {set.origin}
        <button class="link" aria-label="Remove {set.name}" onclick={() => sets.removeFile(set)}>Remove</button>
      </SetRow>
    {/each}
  </ul>
</div>
<div>
  <Fold title={titled('Synthetic sets', ({ kind }) => kind === 'generated')}>
    <ul>
      {#each GENERATED_NAMES as id (id)}<SetRow
          {lab}
          name={generatedTitle(id)}
          source={{ kind: 'generated', id }}
        />{/each}
    </ul>
  </Fold>
  <Fold title={titled('Public sets', (source) => source.kind === 'set' && !sets.files.includes(source.set))}>
    <p class="note">A click downloads a set from its public home.</p>
    <div class="pair">
      {#each Object.entries(PAPER_SETS) as [paper, ids] (paper)}
        <button disabled={sets.isLoading} onclick={() => choosePaper(ids)}>{paper}’s {ids.length}</button>
      {/each}
    </div>
    <ul>
      {#each PRESET_IDS.toSorted((a, b) => PRESETS[a].name.localeCompare(PRESETS[b].name)) as id (id)}
        {const preset = $derived(PRESETS[id])}
        {const { set, isLoading, isFailure, note } = $derived(sets.presets[id] ?? {})}
        <SetRow
          {lab}
          name={preset.name}
          source={set && { kind: 'set', set }}
          {isLoading}
          onload={() => sets.choosePresets([id])}
        >
          <a href={presetPage(preset)} target="_blank" rel="noreferrer">{preset.credit}</a>. Licence: {preset.licence}.
          {#if note}<p class={isFailure ? 'problem' : 'progress'} role={isFailure ? 'alert' : 'status'}>{note}</p>{/if}
        </SetRow>
      {/each}
    </ul>
  </Fold>
  <Fold title={titled('Tasks', ({ kind }) => kind === 'task')}>
    <ul>
      {#each [...TASK_NAMES, ...taskShelf.saved.map(({ name }) => name)] as task (task)}<SetRow
          {lab}
          name={TASKS[task].title}
          source={{ kind: 'task', ...taskSetting(task) }}
        />{/each}
    </ul>
  </Fold>
</div>

<style>
  .files {
    display: grid;
    gap: 0.3rem;
  }
  ul {
    margin: 0;
    padding: 0;
  }
  a {
    color: inherit;
  }
  .progress {
    color: var(--accent);
  }
  .pair button {
    padding-inline: 0.2rem;
  }
</style>
