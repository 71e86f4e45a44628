<script lang="ts">
  import { overPreset } from '../../experiment/presets';
  import { LIMITS, type Experiment } from '../../experiment/schema';
  import { workedInstructions } from '../../tasks/premise-selection/instructions';
  import Segmented from '../Segmented.svelte';
  import Field from './Field.svelte';
  import { LABELS } from './labels';

  let { draft = $bindable() }: { draft: Experiment } = $props();
  const stock = $derived(workedInstructions(draft.layout));
</script>

<Field label={LABELS.layout} group hint="The paper’s one-line layout, or the model’s chat template.">
  <Segmented
    label={LABELS.layout}
    options={[
      ['published', 'Published'],
      ['chat', 'Chat'],
    ]}
    bind:value={() => draft.layout, (layout) => Object.assign(draft, overPreset(draft, { layout }))}
  />
</Field>
<Field label={LABELS.instructions} hint="They come before every prompt. Clear them for a fine-tuned model.">
  <textarea rows="9" spellcheck="false" bind:value={draft.instructions}></textarea>
</Field>
{#if draft.instructions !== stock}
  <button type="button" onclick={() => (draft.instructions = stock)}>Restore the stock instructions</button>
{/if}
{#if draft.answerMode === 'free'}
  <Field label={LABELS.maxTokens} hint="Left empty, it grows with the proof.">
    <input
      type="number"
      min="1"
      max={LIMITS.maxTokens}
      placeholder="auto"
      bind:value={
        () => (draft.maxTokens === 'auto' ? null : draft.maxTokens), (limit) => (draft.maxTokens = limit ?? 'auto')
      }
    />
  </Field>
{/if}

<style>
  textarea {
    font-size: 0.86rem;
    resize: vertical;
  }
</style>
