<script lang="ts">
  import { TASK_NAMES, TASKS, type TaskName } from '../../tasks/registry';
  import Field from './Field.svelte';
  import { LABELS } from './labels';
  import { taskShelf } from '../tasks/task-shelf.svelte';

  interface Props {
    task: TaskName;
    onchoose: (task: TaskName) => void;
    /** Why it cannot be changed. */
    lockedBecause?: string;
  }
  const { task, onchoose, lockedBecause }: Props = $props();

  const names = $derived(new Set([...TASK_NAMES, ...taskShelf.saved.map(({ name }) => name), task]));
  const code = $derived(taskShelf.named(task)?.code);

  /** Two versions of a task share a title, so they show their hashes. */
  function captionOf(name: TaskName): string {
    const { title } = TASKS[name];
    const hasTwin = [...names].some((other) => other !== name && TASKS[other].title === title);
    return hasTwin && !TASK_NAMES.includes(name) ? `${title} (${name.slice(-8)})` : title;
  }
</script>

<div>
  <Field label={LABELS.task} hint={lockedBecause}>
    <select disabled={lockedBecause !== undefined} bind:value={() => task, onchoose}>
      {#each names as name (name)}<option value={name}>{captionOf(name)}</option>{/each}
    </select>
  </Field>
  <p class="note">
    <button class="link" onclick={() => (taskShelf.editing = { onuse: onchoose })}>Add your own task…</button>
    {#if code}· <button class="link" onclick={() => (taskShelf.editing = { code, onuse: onchoose })}>
        Edit this one…
      </button>{/if}
  </p>
  {#if taskShelf.problem}<p class="problem" role="alert">{taskShelf.problem}</p>{/if}
</div>

<style>
  p {
    margin-top: 0.3rem;
  }
</style>
