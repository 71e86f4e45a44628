<script lang="ts">
  import { SITES } from '../../probes/places';
  import { LAB_LIMITS } from '../../jobs/lab/settings';
  import { SITE_NAMES } from '../../figures/probe-names';
  import EngineSettings from '../setup/EngineSettings.svelte';
  import Field from '../setup/Field.svelte';
  import Fold from '../setup/Fold.svelte';
  import { LABELS } from '../setup/labels';
  import ModelPicker from '../setup/ModelPicker.svelte';
  import SegmentedField from '../setup/SegmentedField.svelte';
  import type { LabSession } from './lab-session.svelte';
  import SetPicker from './SetPicker.svelte';

  const { lab }: { lab: LabSession } = $props();
</script>

<ModelPicker session={lab.session} />
{#if lab.recipe}
  <Field
    label="Items"
    hint="A tiny model reads only its own task. Question sets and your own files need a pretrained one."
  >
    <input type="number" min="1" max={LAB_LIMITS.perSet} bind:value={lab.tinyPerSet} />
  </Field>
  <button onclick={() => lab.session.chooseModel(lab.session.shelf.qwen)}>Choose Qwen-2.5 and question sets</button>
{:else}
  <Field label={LABELS.perSet}>
    <input type="number" min="1" max={LAB_LIMITS.perSet} bind:value={lab.draft.perSet} />
  </Field>
  <SetPicker {lab} />
{/if}
<div class={{ isJoined: !lab.recipe }}>
  {#if !lab.recipe}
    <Fold title="Prompt">
      <SegmentedField
        label={LABELS.layout}
        hint="Task families keep their own prompts."
        options={[
          ['published', 'Plain text'],
          ['chat', 'Chat'],
        ]}
        bind:value={lab.draft.layout}
      />
      <Field label={LABELS.instructions} hint="They come before every question.">
        <textarea rows="7" spellcheck="false" bind:value={lab.draft.instructions}></textarea>
      </Field>
      <SegmentedField
        label={LABELS.answerMode}
        hint="Choice takes the likeliest of a question’s options or labels. Other questions stay free."
        options={[
          ['free', 'Free'],
          ['choice', 'Choice'],
        ]}
        bind:value={() => lab.draft.answerMode ?? 'free', (mode) => (lab.draft.answerMode = mode)}
      />
      <Field label={LABELS.maxTokens} hint="An answer also ends with its first line.">
        <input type="number" min="1" max={LAB_LIMITS.maxTokens} bind:value={lab.draft.maxTokens} />
      </Field>
    </Fold>
  {/if}
  <Fold title="Activations and seed">
    <Field label={LABELS.sites} group hint="Any probe on a kept site needs no new run.">
      {#each SITES as site (site)}
        <label><input type="checkbox" value={site} bind:group={lab.draft.sites} /> {SITE_NAMES[site]}</label>
      {/each}
    </Field>
    <Field label={LABELS.seed}><input type="number" min="0" bind:value={lab.draft.seed} /></Field>
  </Fold>
  <EngineSettings bind:bits={lab.session.draft.bits} bind:backend={lab.session.draft.backend} />
</div>

<style>
  .isJoined {
    margin-top: -0.85rem;
  }
  textarea {
    font-size: 0.86rem;
    resize: vertical;
  }
</style>
