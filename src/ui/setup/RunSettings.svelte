<script lang="ts">
  import { EMBEDDED_RECIPES } from '../../experiments/models/embedded';
  import { FREE_ANSWERS_ONLY, withoutInternals } from '../../experiments/models/engines';
  import { interventionName } from '../../experiments/interventions';
  import { withTask } from '../../experiments/presets';
  import { spannedLengths } from '../../tasks/settings';
  import { TASKS } from '../../tasks/registry';
  import type { Session } from '../session.svelte';
  import AnswerSettings from './AnswerSettings.svelte';
  import EngineSettings from './EngineSettings.svelte';
  import FineTuning from './FineTuning.svelte';
  import Fold from './Fold.svelte';
  import GridSettings from './GridSettings.svelte';
  import InterventionSettings from './InterventionSettings.svelte';
  import ModelPicker from './ModelPicker.svelte';
  import PromptSettings from './PromptSettings.svelte';
  import ShareSettings from './ShareSettings.svelte';
  import TaskSettings from './TaskSettings.svelte';
  import Setting from './Setting.svelte';
  import { SETTINGS } from './labels';
  import SettingGroup from './SettingGroup.svelte';

  const { session }: { session: Session } = $props();
  const isTiny = $derived(session.isTiny);
  const closed = $derived(withoutInternals(session.engine, 'its model cannot be changed'));

  const twin = $derived.by(() => {
    const { prompt } = session.draft;
    const recipe = session.recipe;
    if (!recipe || recipe.prompt === prompt) return undefined;
    return [...EMBEDDED_RECIPES].find(
      ([, other]) => other.prompt === prompt && other.task === recipe.task && other.regime === recipe.regime,
    )?.[0];
  });

  /** The page shows the whole span that the regime splits, so the two move together. */
  function followSpan() {
    const { task, span } = session.draft;
    session.draft.lengths = spannedLengths(task, span === 'published' ? span : [Math.max(0, span[0]), span[1]]);
  }
</script>

<ModelPicker {session} />
<TaskSettings
  bind:draft={session.draft}
  {isTiny}
  ontask={(task) => (session.draft = withTask(session.pretrainedDraft, task))}
  itemSets={session.itemSets.sets}
/>
{#if twin}<p class="note">
    This model was not trained with that prompt. <button class="link" onclick={() => session.chooseModel(twin)}>
      Use {twin}
    </button>, which was.
  </p>{/if}
{#if session.isRemote}<p class="note">{FREE_ANSWERS_ONLY}</p>{:else}<AnswerSettings bind:draft={session.draft} />{/if}
<div>
  <Fold title="Grid and items">
    <GridSettings bind:draft={session.draft} onspan={followSpan} />
    <div class="pair">
      <SettingGroup shape={SETTINGS} group="items" bind:draft={session.draft} />
    </div>
    <Setting schema={SETTINGS.extra} bind:value={session.draft.extra} />
    {#if TASKS[session.draft.task].ownSettings.includes('terms') && !isTiny}
      <Setting schema={SETTINGS.terms} isList bind:value={session.draft.terms} />
    {/if}
  </Fold>
  {#if !isTiny}
    <Fold title="Instructions and layout"><PromptSettings bind:draft={session.draft} /></Fold>
    <Fold title="Fine-tuning"><FineTuning {session} /></Fold>
  {/if}
  {#if closed && !interventionName(session.draft)}
    <Fold title="Change the model"><p class="note">{closed}</p></Fold>
  {:else}
    <InterventionSettings bind:draft={session.draft} />
  {/if}
  {#if !session.isRemote}<EngineSettings bind:bits={session.draft.bits} bind:backend={session.draft.backend} />{/if}
  {#if session.checked.valid}<Fold title="Share and scale out">
      <ShareSettings spec={session.checked.valid} />
    </Fold>{/if}
</div>
{#if !closed}<button class="benchmark" onclick={() => session.startBenchmark()}>Benchmark this device</button>{/if}

<style>
  .benchmark {
    margin-bottom: 0.85rem;
  }
</style>
