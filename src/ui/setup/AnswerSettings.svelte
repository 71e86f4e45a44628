<script lang="ts">
  import type { Experiment } from '../../experiments/experiment';
  import { TASKS } from '../../tasks/registry';
  import { SETTINGS } from './labels';
  import Setting from './Setting.svelte';

  let { draft = $bindable() }: { draft: Experiment } = $props();
  const hints = $derived({
    constrained: `The model can only ${TASKS[draft.task].phrases.grammar}, or stop.`,
    free: 'The model writes what it likes.',
    choice: 'The likeliest is taken, of the right answer and its near misses.',
  });
</script>

{#if !TASKS[draft.task].isOpenEnded}<Setting
    schema={SETTINGS.answerMode}
    hint={hints[draft.answerMode]}
    bind:value={draft.answerMode}
  />{/if}
{#if draft.answerMode === 'choice'}
  <Setting schema={SETTINGS.choices} bind:value={draft.choices} />
{/if}
