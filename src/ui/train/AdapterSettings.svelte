<script lang="ts">
  import type { BackendChoice } from '../../inference/backends/backend';
  import { tuningSchema, type Tuning } from '../../experiments/tuning';
  import { GLOSSARY } from '../glossary';
  import EngineSettings from '../setup/EngineSettings.svelte';
  import Fold from '../setup/Fold.svelte';
  import Setting from '../setup/Setting.svelte';
  import { SETTINGS } from '../setup/labels';
  import SettingGroup from '../setup/SettingGroup.svelte';

  let { recipe = $bindable(), backend = $bindable() }: { recipe: Tuning; backend: BackendChoice } = $props();
</script>

<Fold title="Adapter and optimiser">
  <p class="note">{GLOSSARY.adapter}</p>
  <div class="pair">
    <SettingGroup shape={tuningSchema.shape} group="adapter" bind:draft={recipe} />
    <Setting schema={SETTINGS.perCell} label="Test items per cell" bind:value={recipe.perCell} />
    <Setting schema={SETTINGS.seed} label="First seed" bind:value={recipe.seed} />
  </div>
</Fold>
<EngineSettings bind:bits={recipe.bits} bind:backend />
