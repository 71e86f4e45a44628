<script lang="ts">
  import { GENERATED_NAMES, generatedTitle } from '../../tasks/questions/generated';
  import { PAPER_SETS, PRESET_IDS, presetPage, PRESETS, type PresetId } from '../../tasks/questions/presets';
  import { TASK_NAMES, TASKS } from '../../tasks/registry';
  import { messageOf } from '../../text/errors';
  import { counted } from '../../text/units';
  import FileInput from '../controls/FileInput.svelte';
  import Fold from '../setup/Fold.svelte';
  import type { LabSession } from './lab-session.svelte';
  import type { Tick } from './set-choice.svelte';
  import SetRow from './SetRow.svelte';
  import { taskShelf } from '../tasks/task-shelf.svelte';

  const { lab }: { lab: LabSession } = $props();
  const sets = $derived(lab.sets);

  const files = $derived(taskShelf.sets.filter(({ preset }) => !preset));
  const downloaded = $derived(taskShelf.sets.filter(({ preset }) => preset).map(({ name }) => name));
  const tasks = $derived([...TASK_NAMES, ...taskShelf.saved.map(({ name }) => name)]);

  function titled(title: string, kind: Tick['kind'], names: string[]): string {
    const { length } = sets.ticks.filter((tick) => tick.kind === kind && names.includes(tick.name));
    return length > 0 ? `${title} (${length} chosen)` : title;
  }

  const remove = (name: string, title: string) =>
    taskShelf.deleteSet(name).catch((error: unknown) => lab.desk.report(`Cannot remove ${title}: ${messageOf(error)}`));

  function choosePaper(ids: PresetId[]) {
    sets.ticks = sets.ticks.filter((tick) => files.some(({ name }) => name === tick.name));
    void sets.choosePresets(ids);
  }
</script>

<div class="files">
  <FileInput label="Question files" onpick={(files) => lab.openFiles(files)}>Add your own questions…</FileInput>
  <p class="note">Or drop a CSV, TSV, JSON, JSONL or Parquet file on the page.</p>
  {#if taskShelf.problem}<p class="problem" role="alert">{taskShelf.problem}</p>{/if}
  <ul>
    {#each files as { name, set } (name)}
      <SetRow {lab} name={set.name} tick={{ kind: 'set', name }}>
        {counted(set.questions.length, 'question')}. {set.origin}
        <button class="link" aria-label="Remove {set.name}" onclick={() => remove(name, set.name)}>Remove</button>
      </SetRow>
    {/each}
  </ul>
</div>
<div>
  <Fold title={titled('Synthetic sets', 'generated', GENERATED_NAMES)}>
    <ul>
      {#each GENERATED_NAMES as id (id)}<SetRow
          {lab}
          name={generatedTitle(id)}
          tick={{ kind: 'generated', name: id }}
        />{/each}
    </ul>
  </Fold>
  <Fold title={titled('Public sets', 'set', downloaded)}>
    <p class="note">A click downloads a set from its public home, once.</p>
    <div class="pair">
      {#each Object.entries(PAPER_SETS) as [paper, ids] (paper)}
        <button disabled={sets.isLoading} onclick={() => choosePaper(ids)}>{paper}’s {ids.length}</button>
      {/each}
    </div>
    <ul>
      {#each PRESET_IDS.toSorted((a, b) => PRESETS[a].name.localeCompare(PRESETS[b].name)) as id (id)}
        {const preset = $derived(PRESETS[id])}
        {const saved = $derived(taskShelf.downloaded(id))}
        {const { isLoading, isFailure, note } = $derived(sets.downloads[id] ?? {})}
        <SetRow
          {lab}
          name={preset.name}
          tick={saved && { kind: 'set', name: saved.name }}
          {isLoading}
          onload={() => sets.choosePresets([id])}
        >
          <a href={presetPage(preset)} target="_blank" rel="noreferrer">{preset.credit}</a>. Licence: {preset.licence}.
          {#if note}<p class={isFailure ? 'problem' : 'progress'} role={isFailure ? 'alert' : 'status'}>{note}</p>{/if}
        </SetRow>
      {/each}
    </ul>
  </Fold>
  <Fold title={titled('Tasks', 'task', tasks)}>
    <ul>
      {#each tasks as task (task)}<SetRow {lab} name={TASKS[task].title} tick={{ kind: 'task', name: task }} />{/each}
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
