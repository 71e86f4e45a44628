<script lang="ts">
  import type { Snippet } from 'svelte';
  import { longestIn, type TaskSettings } from '../../tasks/settings';
  import { GLOSSARY } from '../glossary';
  import Field from './Field.svelte';
  import { LABELS, SETTINGS } from './labels';
  import RangeInputs from './RangeInputs.svelte';
  import { seenOutsideGrid } from '../../tasks/grid';
  import Setting from './Setting.svelte';

  /** `children` stands beside the split. */
  let { draft = $bindable(), children }: { draft: TaskSettings; children?: Snippet } = $props();
  /** Train refuses it. Elsewhere they only pick examples, so it is a warning. */
  const outside = $derived(children && seenOutsideGrid(draft));
</script>

<Setting schema={SETTINGS.regime} hint={GLOSSARY.regime} bind:value={draft.regime} />
{#if draft.regime !== 'core'}
  <div class="pair">
    {#if draft.regime === 'custom'}
      <Field label={LABELS.seen} group>
        <RangeInputs noun="seen length" most={longestIn(draft.task)} bind:range={draft.seen} />
      </Field>
    {:else}
      <Setting schema={SETTINGS.heldOut} bind:value={draft.heldOut} />
    {/if}
    {@render children?.()}
  </div>
  {#if outside}<p class="problem" role="note">{outside}</p>{/if}
{/if}
