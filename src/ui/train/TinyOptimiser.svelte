<script lang="ts">
  import type { BackendChoice } from '../../inference/backends/backend';
  import { recipeSchema, type Recipe } from '../../training/recipe';
  import Fold from '../setup/Fold.svelte';
  import Setting from '../setup/Setting.svelte';
  import { SETTINGS } from '../setup/labels';
  import SettingGroup from '../setup/SettingGroup.svelte';

  let { recipe = $bindable(), backend = $bindable() }: { recipe: Recipe; backend: BackendChoice } = $props();
</script>

<Fold title="Model and optimiser">
  <div class="pair">
    <SettingGroup shape={recipeSchema.shape} group="optimiser" bind:draft={recipe} />
    <Setting schema={SETTINGS.seed} label="First seed" bind:value={recipe.seed} />
  </div>
  <Setting schema={SETTINGS.backend} bind:value={backend} />
</Fold>
