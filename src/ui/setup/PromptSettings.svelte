<script lang="ts">
  import { overPreset, stockInstructions } from '../../experiments/presets';
  import type { Experiment } from '../../experiments/experiment';
  import { SETTINGS } from './labels';
  import Setting from './Setting.svelte';

  let { draft = $bindable() }: { draft: Experiment } = $props();
  const stock = $derived(stockInstructions(draft));
</script>

<Setting
  schema={SETTINGS.layout}
  bind:value={() => draft.layout, (layout) => Object.assign(draft, overPreset(draft, { layout }))}
/>
<Setting schema={SETTINGS.instructions} bind:value={draft.instructions} />
{#if draft.instructions !== stock}
  <button type="button" onclick={() => (draft.instructions = stock)}>Restore the stock instructions</button>
{/if}
{#if draft.answerMode === 'free'}
  <Setting schema={SETTINGS.maxTokens} bind:value={draft.maxTokens} />
{/if}
