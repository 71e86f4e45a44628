<script lang="ts">
  import { TASK_NAMES, TASKS, type TaskName } from '../../tasks/registry';
  import Field from './Field.svelte';
  import { LABELS } from './labels';

  interface Props {
    task: TaskName;
    onchoose: (task: TaskName) => void;
    /** Why it cannot be changed. */
    lockedBecause?: string;
  }
  const { task, onchoose, lockedBecause }: Props = $props();
</script>

<Field label={LABELS.task} hint={lockedBecause}>
  <select disabled={lockedBecause !== undefined} bind:value={() => task, onchoose}>
    {#each TASK_NAMES as name (name)}<option value={name}>{TASKS[name].title}</option>{/each}
  </select>
</Field>
