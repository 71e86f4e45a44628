<script lang="ts">
  import type { Experiment } from '../../experiments/experiment';
  import Fold from './Fold.svelte';
  import { BACKEND_OPTIONS, LABELS } from './labels';
  import SegmentedField from './SegmentedField.svelte';

  let { bits = $bindable(), backend = $bindable() }: Pick<Experiment, 'bits' | 'backend'> = $props();
</script>

<Fold title="Engine">
  <SegmentedField
    label={LABELS.bits}
    hint="Fewer bits a weight take less memory, and are less exact. At 4 a small model’s answers change a good deal."
    options={[
      [4, '4-bit'],
      [8, '8-bit'],
      [32, 'Unquantized'],
    ]}
    bind:value={bits}
  />
  <SegmentedField label={LABELS.backend} options={BACKEND_OPTIONS} bind:value={backend} />
</Fold>
