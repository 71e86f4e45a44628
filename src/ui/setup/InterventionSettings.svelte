<script lang="ts">
  import type { Experiment } from '../../experiments/experiment';
  import {
    interventionName,
    readHeads,
    readLayers,
    steerableLabels,
    USUAL_STEERING,
    withoutIntervention,
  } from '../../experiments/interventions';
  import { TASKS } from '../../tasks/registry';
  import Field from './Field.svelte';
  import Fold from './Fold.svelte';
  import { LABELS } from './labels';
  import SegmentedField from './SegmentedField.svelte';

  let { draft = $bindable() }: { draft: Experiment } = $props();
  const change = $derived(interventionName(draft));
  /** What cannot be read is kept, so that the settings' check words the error. */
  const listIn = <List,>({ value }: HTMLInputElement, read: (text: string) => unknown) =>
    value.trim() ? (read(value) as List) : undefined;

  function steerBy(label: string) {
    const cleared = { steer: undefined, steerLayer: undefined, steerBy: undefined, steerRandomly: undefined };
    Object.assign(draft, label ? { ...USUAL_STEERING, steer: label } : cleared);
  }
</script>

<Fold title="Change the model{change ? `: ${change}` : ''}">
  <div class="pair">
    <Field label={LABELS.ablateHeads} hint="Layer.head: 1.3, 2.1">
      <input
        placeholder="none"
        value={draft.ablateHeads?.map((head) => head.join('.')).join(', ') ?? ''}
        onchange={({ currentTarget }) => (draft.ablateHeads = listIn(currentTarget, readHeads))}
      />
    </Field>
    <Field label={LABELS.ablateMlps} hint="By layer">
      <input
        placeholder="none"
        value={draft.ablateMlps?.join(', ') ?? ''}
        onchange={({ currentTarget }) => (draft.ablateMlps = listIn(currentTarget, readLayers))}
      />
    </Field>
  </div>
  <SegmentedField
    label={LABELS.ablation}
    options={[
      ['zero', 'Zero'],
      ['mean', 'Mean'],
    ]}
    bind:value={() => draft.ablation ?? 'zero', (kind) => (draft.ablation = kind)}
  />
  <Field label={LABELS.patchLayer} hint="At the prompt’s last token, that layer gets the activations of another item.">
    <input
      type="number"
      min="0"
      placeholder="none"
      bind:value={() => draft.patchLayer, (layer) => (draft.patchLayer = layer ?? undefined)}
    />
  </Field>
  <Field label={LABELS.steer} hint="Adds the direction in which a probe reads more of it, as the model answers.">
    <select bind:value={() => draft.steer ?? '', steerBy}>
      <option value="">Nothing</option>
      {#each steerableLabels(draft.task) as label (label)}<option value={label}>
          {TASKS[draft.task].labels[label].name}
        </option>{/each}
    </select>
  </Field>
  {#if draft.steer !== undefined}
    <div class="pair">
      <Field label={LABELS.steerLayer}><input type="number" min="0" bind:value={draft.steerLayer} /></Field>
      <Field label={LABELS.steerBy}><input type="number" step="0.25" bind:value={draft.steerBy} /></Field>
    </div>
    <label>
      <input
        type="checkbox"
        bind:checked={() => draft.steerRandomly ?? false, (isOn) => (draft.steerRandomly = isOn || undefined)}
      />
      {LABELS.steerRandomly}
    </label>
  {/if}
  <label>
    <input
      type="checkbox"
      bind:checked={() => draft.forbidStop ?? false, (isOn) => (draft.forbidStop = isOn || undefined)}
    />
    {LABELS.forbidStop}
  </label>
  {#if change}<button onclick={() => (draft = withoutIntervention($state.snapshot(draft)))}>
      Undo all changes
    </button>{/if}
</Fold>
