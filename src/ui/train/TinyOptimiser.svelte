<script lang="ts">
  import type { BackendChoice } from '../../inference/backends/backend';
  import { RECIPE_LIMITS, type Recipe } from '../../training/recipe';
  import Field from '../setup/Field.svelte';
  import Fold from '../setup/Fold.svelte';
  import { BACKEND_OPTIONS, LABELS } from '../setup/labels';
  import SegmentedField from '../setup/SegmentedField.svelte';

  let { recipe = $bindable(), backend = $bindable() }: { recipe: Recipe; backend: BackendChoice } = $props();
</script>

<Fold title="Model and optimiser">
  <div class="pair">
    {#each ['width', 'layers', 'heads', 'batchTokens'] as const as setting (setting)}
      <Field label={LABELS[setting]}>
        <input type="number" min="1" max={RECIPE_LIMITS[setting]} bind:value={recipe[setting]} />
      </Field>
    {/each}
    {#each ['learningRate', 'weightDecay'] as const as setting (setting)}
      <Field label={LABELS[setting]}><input type="number" min="0" step="any" bind:value={recipe[setting]} /></Field>
    {/each}
    <Field label="First seed"><input type="number" min="0" bind:value={recipe.seed} /></Field>
  </div>
  <SegmentedField label={LABELS.backend} options={BACKEND_OPTIONS} bind:value={backend} />
</Fold>
