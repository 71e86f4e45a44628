<script lang="ts">
  import { SITES } from '../../probes/places';
  import { LAB_LIMITS, labSettingsSchema } from '../../jobs/lab/settings';
  import { SITE_NAMES } from '../../figures/probe-names';
  import EngineSettings from '../setup/EngineSettings.svelte';
  import Field from '../setup/Field.svelte';
  import Fold from '../setup/Fold.svelte';
  import ModelPicker from '../setup/ModelPicker.svelte';
  import type { LabSession } from './lab-session.svelte';
  import Setting from '../setup/Setting.svelte';
  import { aboutSetting, labelsOf } from '../../text/settings';
  import SetPicker from './SetPicker.svelte';

  const { lab }: { lab: LabSession } = $props();
  const { shape } = labSettingsSchema;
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
  <Setting schema={shape.perSet} bind:value={lab.draft.perSet} />
  <SetPicker {lab} />
{/if}
<div class={{ isJoined: !lab.recipe }}>
  {#if !lab.recipe}
    <Fold title="Prompt">
      <Setting schema={shape.layout} bind:value={lab.draft.layout} />
      <Setting schema={shape.instructions} bind:value={lab.draft.instructions} />
      <Setting schema={shape.answerMode} bind:value={lab.draft.answerMode} />
      <Setting schema={shape.maxTokens} bind:value={lab.draft.maxTokens} />
    </Fold>
  {/if}
  <Fold title="Activations and seed">
    <Field label={labelsOf(shape).sites} hint={aboutSetting(shape.sites)?.hint} group>
      {#each SITES as site (site)}
        <label><input type="checkbox" value={site} bind:group={lab.draft.sites} /> {SITE_NAMES[site]}</label>
      {/each}
    </Field>
    <Setting schema={shape.seed} bind:value={lab.draft.seed} />
  </Fold>
  <EngineSettings bind:bits={lab.session.draft.bits} bind:backend={lab.session.draft.backend} />
</div>

<style>
  .isJoined {
    margin-top: -0.85rem;
  }
</style>
