<script lang="ts">
  import { overPreset, PRESETS, withItemSet, withTask, type PresetName } from '../../runs/grid/presets';
  import type { Experiment } from '../../runs/grid/schema';
  import type { ItemSet } from '../../tasks/premise-selection/item-set';
  import Field from './Field.svelte';
  import { LABELS } from './labels';
  import PromptKind from './PromptKind.svelte';
  import RegimeSettings from './RegimeSettings.svelte';
  import SegmentedField from './SegmentedField.svelte';
  import TaskSelect from './TaskSelect.svelte';

  let { draft = $bindable(), isTiny, itemSets }: { draft: Experiment; isTiny: boolean; itemSets: ItemSet[] } = $props();
  const names = Object.keys(PRESETS) as PresetName[];
  const preset = $derived(
    names.find((name) =>
      Object.entries(PRESETS[name].settings).every(
        ([setting, value]) =>
          setting === 'perCell' || JSON.stringify(draft[setting as keyof Experiment]) === JSON.stringify(value),
      ),
    ),
  );
  const usePreset = (name?: PresetName) => name && Object.assign(draft, structuredClone(PRESETS[name].settings));

  function chooseItems(name: string) {
    const set = itemSets.find((own) => own.name === name);
    draft = set ? withItemSet(draft, set) : withTask(draft, 'premise-selection');
  }
</script>

<TaskSelect
  task={draft.task}
  onchoose={(task) => (draft = withTask(draft, task))}
  lockedBecause={isTiny
    ? 'A tiny model knows one task. For the others, choose a pretrained model or train one.'
    : undefined}
/>
{#if draft.itemSet || (itemSets.length > 0 && draft.task === 'premise-selection' && !isTiny)}
  <Field label={LABELS.itemSet}>
    <select bind:value={() => draft.itemSet, chooseItems}>
      <option value="">Generated from the seed</option>
      {#each itemSets as { name, isPublished } (name)}<option value={name}>
          {name}{isPublished ? ', published' : ''}
        </option>{/each}
    </select>
  </Field>
{/if}
{#if draft.task === 'premise-selection' && !isTiny && !draft.itemSet}
  <SegmentedField
    label="Preset"
    hint={preset ? PRESETS[preset].description : 'Your own settings. A preset resets them.'}
    options={names.map((name) => [name, PRESETS[name].name])}
    bind:value={() => preset, usePreset}
  />
{/if}
<PromptKind bind:draft onscratchpad={(scratchpad) => Object.assign(draft, overPreset(draft, { scratchpad }))}>
  {#if draft.regime !== 'core'}
    <Field label={LABELS.alignment}>
      <select bind:value={draft.alignment}>
        <option value="disaligned">Seen</option>
        <option value="aligned">Held out</option>
      </select>
    </Field>
  {/if}
</PromptKind>
<!-- Training has settled what a tiny model saw. -->
{#if !isTiny}
  <RegimeSettings bind:draft>
    <label><input type="checkbox" bind:checked={draft.includeSeen} /> Seen cells too</label>
  </RegimeSettings>
{/if}

<style>
  label {
    align-self: end;
    padding-bottom: 0.45rem;
  }
</style>
