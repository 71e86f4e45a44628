<script lang="ts">
  import { measuresOf, type Measure } from '../../analysis/tally';
  import type { TaskName } from '../../tasks/registry';
  import Choice from '../controls/Choice.svelte';
  import { measureTitle } from '../../figures/figure';

  let { task, measure = $bindable() }: { task: TaskName; measure: Measure } = $props();
</script>

<Choice
  label="Show"
  options={measuresOf(task).map((name) => [name, measureTitle(name)] as const)}
  bind:value={measure}
/>
