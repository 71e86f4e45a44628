<script lang="ts">
  import type { Snippet } from 'svelte';
  import { promptName } from '../../experiments/describe';
  import { TASKS } from '../../tasks/registry';
  import type { TaskSettings } from '../../tasks/settings';
  import { LABELS, SETTINGS } from './labels';
  import Setting from './Setting.svelte';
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
    <Setting schema={SETTINGS.studyCount} bind:value={draft.studyCount} />
    {@render children?.()}
  </div>
{/if}
{#if task.ownSettings.includes('scratchpad')}
  <Setting schema={SETTINGS.scratchpad} bind:value={() => draft.scratchpad, onscratchpad} />
{/if}
