<script lang="ts">
  import { TASKS } from '../../tasks/registry';
  import { recipeSchema, type Recipe } from '../../training/recipe';
  import { MODEL_SIZES, starterRecipe, type ModelSize } from '../../training/starters';
  import SegmentedField from '../setup/SegmentedField.svelte';
  import Setting from '../setup/Setting.svelte';

  let { recipe = $bindable() }: { recipe: Recipe } = $props();
  const ENCODING_HINTS: Record<Recipe['encoding'], string> = {
    rope: 'Queries and keys turn with their position, as in Qwen.',
    none: 'Only the causal mask tells the order.',
    learned: 'Each position has a vector. Those past training stay untrained.',
    alibi: 'Attention fades with distance.',
    randomised: 'RoPE on positions drawn in order from a wide range.',
    coupled: 'Tokens that belong together share a position. That is knowledge of the task, which we hand to the model.',
  };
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

<Setting
  schema={recipeSchema.shape.encoding}
  hint={ENCODING_HINTS[recipe.encoding]}
  bind:value={() => recipe.encoding, choose}
/>
<SegmentedField
  label="Size"
  options={sizes.map((name) => [name, name[0].toUpperCase() + name.slice(1)])}
  bind:value={() => size, (name) => name && Object.assign(recipe, MODEL_SIZES[name])}
/>
<Setting
  schema={recipeSchema.shape.rounds}
  bind:value={() => recipe.rounds, (count) => (recipe.rounds = count || undefined)}
/>
