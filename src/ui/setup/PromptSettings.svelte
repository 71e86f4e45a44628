<script lang="ts">
  import { overPreset, stockInstructions } from '../../experiments/presets';
  import { LIMITS, type Experiment } from '../../experiments/experiment';
  import Field from './Field.svelte';
  import { LABELS } from './labels';
  import SegmentedField from './SegmentedField.svelte';

  let { draft = $bindable() }: { draft: Experiment } = $props();
  const stock = $derived(stockInstructions(draft));
</script>

<SegmentedField
  label={LABELS.layout}
  hint="Plain text, as in the paper, or the model’s chat template. Auto is plain text, unless the model answers nothing to it."
  options={[
    ['auto', 'Auto'],
    ['published', 'Plain text'],
    ['chat', 'Chat'],
  ]}
  bind:value={() => draft.layout, (layout) => Object.assign(draft, overPreset(draft, { layout }))}
/>
<Field
  label={LABELS.instructions}
  hint="They come before every prompt. A fine-tuned model needs the ones that it was trained with."
>
  <textarea rows="9" spellcheck="false" bind:value={draft.instructions}></textarea>
</Field>
{#if draft.instructions !== stock}
  <button type="button" onclick={() => (draft.instructions = stock)}>Restore the stock instructions</button>
{/if}
{#if draft.answerMode === 'free'}
  <Field label={LABELS.maxTokens} hint="Left empty, it grows with the right answer.">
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
