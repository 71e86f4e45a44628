<script lang="ts">
  import { overPreset, presetSettings, withItemSet, withTask } from '../../experiments/presets';
  import type { Experiment } from '../../experiments/experiment';
  import { taskShelf } from '../tasks/task-shelf.svelte';
  import { TASKS, type TaskName } from '../../tasks/registry';
  import Field from './Field.svelte';
  import { LABELS, SETTINGS } from './labels';
  import PromptKind from './PromptKind.svelte';
  import RegimeSettings from './RegimeSettings.svelte';
  import SegmentedField from './SegmentedField.svelte';
  import TaskSelect from './TaskSelect.svelte';
  import Setting from './Setting.svelte';

  interface Props {
    draft: Experiment;
    isTiny: boolean;
    ontask: (task: TaskName) => void;
  }

  let { draft = $bindable(), isTiny, ontask }: Props = $props();
  const itemSets = $derived(taskShelf.itemSets);
  const { presets, puzzle } = $derived(TASKS[draft.task]);
  const names = $derived(Object.keys(presets));
  const settingsOf = (name: string) => ({
    ...presetSettings(draft.task, name),
    ...(draft.endpoint !== undefined && { answerMode: 'free' }),
  });
  const preset = $derived(
    names.find((name) =>
      Object.entries(settingsOf(name)).every(
        ([setting, value]) =>
          setting === 'perCell' ||
          (setting === 'layout' && draft.layout === 'published') ||
          JSON.stringify(draft[setting as keyof Experiment]) === JSON.stringify(value),
      ),
    ),
  );
  const usePreset = (name?: string) => name && Object.assign(draft, settingsOf(name));

  function chooseItems(name: string) {
    const set = taskShelf.itemSet(name);
    draft = set ? withItemSet(draft, set) : withTask(draft, draft.task);
  }
</script>

<TaskSelect
  task={draft.task}
  onchoose={ontask}
  lockedBecause={isTiny
    ? 'A tiny model knows one task. For the others, choose a pretrained model or train one.'
    : undefined}
/>
{#if draft.ownTask?.source === 'question file' && !isTiny}
  <Setting schema={SETTINGS.askAll} bind:value={draft.askAll} />
{/if}
{#if draft.itemSet || (itemSets.length > 0 && puzzle && !isTiny)}
  <Field label={LABELS.itemSet}>
    <select bind:value={() => draft.itemSet, chooseItems}>
      <option value="">Generated from the seed</option>
      {#each itemSets as { name, isPublished } (name)}<option value={name}>
          {name}{isPublished ? ', published' : ''}
        </option>{/each}
    </select>
  </Field>
{/if}
{#if names.length > 1 && !isTiny && !draft.itemSet}
  <SegmentedField
    label="Preset"
    hint={preset ? presets[preset].description : 'Your own settings. A preset resets them.'}
    options={names.map((name) => [name, presets[name].name])}
    bind:value={() => preset, usePreset}
  />
{/if}
{#if TASKS[draft.task].isInTokens}
  {#if !isTiny}<Setting schema={SETTINGS.skipPositions} bind:value={draft.skipPositions} />{/if}
  <Setting schema={SETTINGS.rivals} bind:value={draft.rivals} />
{:else}
  <PromptKind bind:draft onscratchpad={(scratchpad) => Object.assign(draft, overPreset(draft, { scratchpad }))}>
    {#if draft.regime !== 'core'}
      <Setting schema={SETTINGS.alignment} isList bind:value={draft.alignment} />
    {/if}
  </PromptKind>
  <!-- Training has settled what a tiny model saw. -->
  {#if !isTiny}
    <RegimeSettings bind:draft>
      <Setting schema={SETTINGS.includeSeen} bind:value={draft.includeSeen} />
    </RegimeSettings>
  {/if}
{/if}
