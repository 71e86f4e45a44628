<script lang="ts">
  import { LIMITS, type Experiment } from '../../experiments/experiment';
  import { TASKS } from '../../tasks/registry';
  import Field from './Field.svelte';
  import { LABELS } from './labels';
  import SegmentedField from './SegmentedField.svelte';

  let { draft = $bindable() }: { draft: Experiment } = $props();
  const hints = $derived({
    constrained: `The model can only ${TASKS[draft.task].phrases.grammar}, or stop.`,
    free: 'The model writes what it likes.',
    choice: 'The likeliest is taken, of the right answer and its near misses.',
  });
</script>

{#if !TASKS[draft.task].isOpenEnded}<SegmentedField
    label={LABELS.answerMode}
    hint={hints[draft.answerMode]}
    options={[
      ['constrained', 'Constrained'],
      ['free', 'Free'],
      ['choice', 'Choice'],
    ]}
    bind:value={draft.answerMode}
  />{/if}
{#if draft.answerMode === 'choice'}
  <Field label={LABELS.choices}><input type="number" min="2" max={LIMITS.choices} bind:value={draft.choices} /></Field>
{/if}
