<script lang="ts">
  import { POSITION_ENCODINGS } from '../../model/positions';
  import { ENCODING_NAMES } from '../../runs/grid/describe';
  import { MAX_SEEDS, type TrainingPlan } from '../../runs/training/plan';
  import { RECIPE_LIMITS, type Recipe } from '../../training/recipe';
  import { MODEL_SIZES, starterRecipe, type ModelSize } from '../../training/starters';
  import Field from '../setup/Field.svelte';
  import Fold from '../setup/Fold.svelte';
  import GridSettings from '../setup/GridSettings.svelte';
  import { BACKEND_OPTIONS, ENCODING_HINTS, LABELS } from '../setup/labels';
  import PromptKind from '../setup/PromptKind.svelte';
  import RegimeSettings from '../setup/RegimeSettings.svelte';
  import SegmentedField from '../setup/SegmentedField.svelte';
  import TaskSelect from '../setup/TaskSelect.svelte';
  import SeenGrid from './SeenGrid.svelte';

  let {
    draft = $bindable(),
    lastValid,
    isLocked,
  }: { draft: TrainingPlan; lastValid: Recipe; isLocked: boolean } = $props();
  const sizes = Object.keys(MODEL_SIZES) as ModelSize[];
  const size = $derived(
    sizes.find((name) =>
      (['width', 'layers', 'heads'] as const).every((part) => MODEL_SIZES[name][part] === draft.recipe[part]),
    ),
  );
</script>

<TaskSelect task={draft.recipe.task} onchoose={(task) => (draft.recipe = starterRecipe(task))} />
<Field label="Drag over the lengths to train on" group>
  <SeenGrid
    recipe={lastValid}
    {isLocked}
    onchoose={(seen) => Object.assign(draft.recipe, { regime: 'custom', seen })}
  />
</Field>
<RegimeSettings bind:draft={draft.recipe} />
<PromptKind bind:draft={draft.recipe} />
<Field label={LABELS.encoding} hint={ENCODING_HINTS[draft.recipe.encoding]}>
  <select bind:value={draft.recipe.encoding}>
    {#each POSITION_ENCODINGS as encoding (encoding)}<option value={encoding}>{ENCODING_NAMES[encoding]}</option>{/each}
  </select>
</Field>
<SegmentedField
  label="Size"
  options={sizes.map((name) => [name, name[0].toUpperCase() + name.slice(1)])}
  bind:value={() => size, (name) => name && Object.assign(draft.recipe, MODEL_SIZES[name])}
/>
<div class="pair">
  <Field label={LABELS.steps} hint="Updates of the weights.">
    <input type="number" min="1" max={RECIPE_LIMITS.steps} bind:value={draft.recipe.steps} />
  </Field>
  <Field label={LABELS.seeds} hint="Models, each from its own random start.">
    <input type="number" min="1" max={MAX_SEEDS} bind:value={draft.seeds} />
  </Field>
</div>
<div>
  <Fold title="Grid"><GridSettings bind:draft={draft.recipe} /></Fold>
  <Fold title="Model and optimiser">
    <div class="pair">
      {#each ['width', 'layers', 'heads', 'batchTokens'] as const as setting (setting)}
        <Field label={LABELS[setting]}>
          <input type="number" min="1" max={RECIPE_LIMITS[setting]} bind:value={draft.recipe[setting]} />
        </Field>
      {/each}
      {#each ['learningRate', 'weightDecay'] as const as setting (setting)}
        <Field label={LABELS[setting]}>
          <input type="number" min="0" step="any" bind:value={draft.recipe[setting]} />
        </Field>
      {/each}
      <Field label="First seed"><input type="number" min="0" bind:value={draft.recipe.seed} /></Field>
    </div>
    <SegmentedField label={LABELS.backend} options={BACKEND_OPTIONS} bind:value={draft.backend} />
  </Fold>
</div>
