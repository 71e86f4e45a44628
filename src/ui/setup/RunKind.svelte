<script lang="ts">
  import Segmented from '../controls/Segmented.svelte';
  import { addressOf } from '../views';

  const { isCheckup = false }: { isCheckup?: boolean } = $props();
</script>

<div>
  <Segmented
    label="What to run"
    options={[
      [false, 'Experiment'],
      [true, 'Checkup'],
    ]}
    bind:value={() => isCheckup, (is) => (location.hash = is ? addressOf('run', 'checkup') : addressOf('run'))}
  />
</div>

<style>
  div {
    margin-top: 0.9rem;
  }
</style>
