<script lang="ts">
  import type { Experiment } from '../../experiments/experiment';
  import { TASKS } from '../../tasks/registry';

  const { experiment }: { experiment: Experiment } = $props();
  const task = $derived(TASKS[experiment.task]);
  // A built-in task's instructions are its statement, and then one worked example of each type.
  const [statement, ...examples] = $derived(
    experiment.ownTask
      ? [
          experiment.ownTask.instructions,
          ...experiment.ownTask.types.flatMap(({ sketch }) =>
            sketch.given ? `${sketch.given} → ${sketch.answer}` : [],
          ),
        ]
      : task.instructions(experiment).split('\n'),
  );
</script>

<header><h2>The task: {task.title.toLowerCase()}</h2></header>
<p>{statement} {task.lengthMeaning}</p>
<dl>
  {#each task.types.filter(({ type }) => experiment.types.includes(type)) as { type, name } (type)}
    <dt>{name}</dt>
    <dd>{examples[type - 1]}</dd>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: max-content minmax(0, 1fr);
    gap: 0.15rem 1rem;
    margin-top: 0.6rem;
  }
  dt {
    color: var(--muted);
  }
</style>
