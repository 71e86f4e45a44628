<script lang="ts">
  import { POSITION_ENCODINGS } from '../../model/positions';
  import { ENCODING_NAMES } from '../../experiments/describe';
  import { TASKS } from '../../tasks/registry';
  import { RECIPE_LIMITS, type Recipe } from '../../training/recipe';
  import { MODEL_SIZES, starterRecipe, type ModelSize } from '../../training/starters';
  import Field from '../setup/Field.svelte';
  import { ENCODING_HINTS, LABELS } from '../setup/labels';
  import SegmentedField from '../setup/SegmentedField.svelte';

  let { recipe = $bindable() }: { recipe: Recipe } = $props();
  const sizes = Object.keys(MODEL_SIZES) as ModelSize[];
  const size = $derived(
    sizes.find((name) =>
      (['width', 'layers', 'heads'] as const).every((part) => MODEL_SIZES[name][part] === recipe[part]),
    ),
  );

  /** Only some of a task's types have positions to couple, and its usual starter is too short to show what they do. */
  function choose(encoding: Recipe['encoding']) {
    const { coupling } = TASKS[recipe.task];
    const isUnfit = recipe.types.some((type) => !coupling?.types.includes(type));
    const isUsual = JSON.stringify(recipe) === JSON.stringify(starterRecipe(recipe.task, recipe.encoding));
    Object.assign(
      recipe,
      { encoding },
      encoding === 'coupled' && (isUnfit || isUsual) && structuredClone(coupling?.starter),
    );
  }
</script>

<Field label={LABELS.encoding} hint={ENCODING_HINTS[recipe.encoding]}>
  <select bind:value={() => recipe.encoding, choose}>
    {#each POSITION_ENCODINGS as encoding (encoding)}<option value={encoding}>{ENCODING_NAMES[encoding]}</option>{/each}
  </select>
</Field>
<SegmentedField
  label="Size"
  options={sizes.map((name) => [name, name[0].toUpperCase() + name.slice(1)])}
  bind:value={() => size, (name) => name && Object.assign(recipe, MODEL_SIZES[name])}
/>
<Field
  label={LABELS.rounds}
  hint="Each round it answers problems one length longer, and learns from the answers that it is surest of."
>
  <input
    type="number"
    min="0"
    max={RECIPE_LIMITS.rounds}
    placeholder="0"
    bind:value={() => recipe.rounds, (count) => (recipe.rounds = count || undefined)}
  />
</Field>
