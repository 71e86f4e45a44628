<script lang="ts">
  import type { Experiment } from '../../experiments/experiment';
  import { TASKS } from '../../tasks/registry';
  import SampleItem from './SampleItem.svelte';
  import SampleQuestions from './SampleQuestions.svelte';

  const { experiment }: { experiment: Experiment } = $props();
</script>

<section class="card" aria-label="Worked examples">
  {#if TASKS[experiment.task].puzzle}<SampleItem />{:else}<SampleQuestions {experiment} />{/if}
</section>
