<script lang="ts">
  import type { Snippet } from 'svelte';
  import { ITEM_LIMITS } from '../../tasks/grid-task';
  import { longestIn, type TaskSettings } from '../../tasks/settings';
  import { GLOSSARY } from '../glossary';
  import Field from './Field.svelte';
  import { LABELS } from './labels';
  import RangeInputs from './RangeInputs.svelte';
  import { seenOutsideGrid } from '../../tasks/grid';

  /** `children` stands beside the split. */
  let { draft = $bindable(), children }: { draft: TaskSettings; children?: Snippet } = $props();
  /** Train refuses it. Elsewhere they only pick examples, so it is a warning. */
  const outside = $derived(children && seenOutsideGrid(draft));
</script>

<Field label={LABELS.regime} hint={GLOSSARY.regime}>
  <select bind:value={draft.regime}>
    <option value="core">Core: all lengths</option>
    <option value="short-to-long">Short to long: test the longest</option>
    <option value="long-to-short">Long to short: test the shortest</option>
    <option value="custom">Custom seen lengths</option>
  </select>
</Field>
{#if draft.regime !== 'core'}
  <div class="pair">
    {#if draft.regime === 'custom'}
      <Field label={LABELS.seen} group>
        <RangeInputs noun="seen length" most={longestIn(draft.task)} bind:range={draft.seen} />
      </Field>
    {:else}
      <Field label={LABELS.heldOut}>
        <input type="number" min="1" max={ITEM_LIMITS.length} bind:value={draft.heldOut} />
      </Field>
    {/if}
    {@render children?.()}
  </div>
  {#if outside}<p class="problem" role="note">{outside}</p>{/if}
{/if}
