<script lang="ts">
  import type { BackendChoice } from '../../inference/backends/backend';
  import { LIMITS } from '../../experiments/experiment';
  import { TUNING_LIMITS, type Tuning } from '../../experiments/tuning';
  import { GLOSSARY } from '../glossary';
  import EngineSettings from '../setup/EngineSettings.svelte';
  import Field from '../setup/Field.svelte';
  import Fold from '../setup/Fold.svelte';
  import { LABELS } from '../setup/labels';

  let { recipe = $bindable(), backend = $bindable() }: { recipe: Tuning; backend: BackendChoice } = $props();
</script>

<Fold title="Adapter and optimiser">
  <p class="note">{GLOSSARY.adapter}</p>
  <div class="pair">
    <Field label={LABELS.rank} hint="The width of those matrices.">
      <input type="number" min="1" max={TUNING_LIMITS.rank} bind:value={recipe.rank} />
    </Field>
    <Field label={LABELS.layers} hint="From the last. Fewer train faster.">
      <input
        type="number"
        min="1"
        max={TUNING_LIMITS.layers}
        placeholder="all"
        bind:value={() => (recipe.layers === 'all' ? null : recipe.layers), (count) => (recipe.layers = count ?? 'all')}
      />
    </Field>
    <Field label={LABELS.learningRate}>
      <input type="number" min="0" step="any" bind:value={recipe.learningRate} />
    </Field>
    <Field label={LABELS.batchSize}>
      <input type="number" min="1" max={TUNING_LIMITS.batchSize} bind:value={recipe.batchSize} />
    </Field>
    <Field label="Test items per cell">
      <input type="number" min="1" max={LIMITS.perCell} bind:value={recipe.perCell} />
    </Field>
    <Field label="First seed"><input type="number" min="0" bind:value={recipe.seed} /></Field>
  </div>
</Fold>
<EngineSettings bind:bits={recipe.bits} bind:backend />
