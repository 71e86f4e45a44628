<script lang="ts">
  import { PRESETS, type PresetName } from '../../experiment/presets';
  import { LIMITS, type Experiment } from '../../experiment/schema';
  import Segmented from '../Segmented.svelte';
  import Field from './Field.svelte';
  import { LABELS } from './labels';

  let { draft = $bindable() }: { draft: Experiment } = $props();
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
</script>

<Field
  label="Premise selection"
  group
  hint={preset ? PRESETS[preset].description : 'Your own settings. A preset resets them.'}
>
  <Segmented
    label="Preset"
    options={names.map((name) => [name, PRESETS[name].name])}
    bind:value={() => preset, usePreset}
  />
</Field>
<Field
  label={LABELS.prompt}
  group
  hint={draft.prompt === 'mind' ? 'Solved examples from the same base come before the query.' : undefined}
>
  <Segmented
    label={LABELS.prompt}
    options={[
      ['baseline', 'Baseline'],
      ['mind', 'MIND'],
    ]}
    bind:value={draft.prompt}
  />
</Field>
{#if draft.prompt === 'mind'}
  <div class="pair">
    <Field label={LABELS.studyCount}>
      <input type="number" min="1" max={LIMITS.studyCount} bind:value={draft.studyCount} />
    </Field>
    {#if draft.regime !== 'core'}
      <Field label={LABELS.alignment}>
        <select bind:value={draft.alignment}>
          <option value="disaligned">Seen</option>
          <option value="aligned">Held out</option>
        </select>
      </Field>
    {/if}
  </div>
{/if}
<Field
  label={LABELS.answerMode}
  group
  hint={draft.answerMode === 'constrained'
    ? 'The model can only name unused premises, or stop.'
    : 'The model writes what it likes.'}
>
  <Segmented
    label={LABELS.answerMode}
    options={[
      ['constrained', 'Constrained'],
      ['free', 'Free'],
    ]}
    bind:value={draft.answerMode}
  />
</Field>
<Field label={LABELS.regime}>
  <select bind:value={draft.regime}>
    <option value="core">Core: all lengths</option>
    <option value="short-to-long">Short to long: test the longest</option>
    <option value="long-to-short">Long to short: test the shortest</option>
  </select>
</Field>
{#if draft.regime !== 'core'}
  <div class="pair">
    <Field label={LABELS.heldOut}><input type="number" min="1" max={LIMITS.length} bind:value={draft.heldOut} /></Field>
    <label><input type="checkbox" bind:checked={draft.includeSeen} /> Seen cells too</label>
  </div>
{/if}

<style>
  label {
    align-self: end;
    padding-bottom: 0.45rem;
  }
</style>
