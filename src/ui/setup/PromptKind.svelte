<script lang="ts">
  import type { Snippet } from 'svelte';
  import { promptName } from '../../experiments/describe';
  import { ITEM_LIMITS } from '../../tasks/grid-task';
  import { TASKS } from '../../tasks/registry';
  import type { TaskSettings } from '../../tasks/settings';
  import Field from './Field.svelte';
  import { LABELS } from './labels';
  import SegmentedField from './SegmentedField.svelte';

  interface Props {
    draft: TaskSettings;
    onscratchpad?: (scratchpad: boolean) => void;
    /** Stands beside the number of examples. */
    children?: Snippet;
  }
  let { draft = $bindable(), onscratchpad = (on) => (draft.scratchpad = on), children }: Props = $props();
  const task = $derived(TASKS[draft.task]);
</script>

<SegmentedField
  label={LABELS.prompt}
  hint={draft.prompt === 'mind'
    ? `Solved examples ${task.phrases.studySource} come before the query.`
    : 'The problem alone, with no solved examples of its own.'}
  options={(['baseline', 'mind'] as const).map((prompt) => [prompt, promptName({ task: draft.task, prompt })])}
  bind:value={draft.prompt}
/>
{#if draft.prompt === 'mind'}
  <div class="pair">
    <Field label={LABELS.studyCount}>
      <input type="number" min="1" max={ITEM_LIMITS.studyCount} bind:value={draft.studyCount} />
    </Field>
    {@render children?.()}
  </div>
{/if}
{#if task.ownSettings.includes('scratchpad')}
  <label>
    <input type="checkbox" bind:checked={() => draft.scratchpad, onscratchpad} /> Scratchpad: steps before the answer
  </label>
{/if}
