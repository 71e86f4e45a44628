<script lang="ts">
  import { EMBEDDED_RECIPES } from '../../experiments/models/embedded';
  import { FREE_ANSWERS_ONLY, withoutInternals } from '../../experiments/models/engines';
  import { interventionName } from '../../experiments/interventions';
  import { withTask } from '../../experiments/presets';
  import { rangeOf } from '../../stats/series';
  import { spannedLengths, type TaskSettings as Settings } from '../../tasks/settings';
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

  type Span = Settings['span'];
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

  /** Training has settled the span that the regime splits. For any other model it follows the lengths. */
  const isTrained = $derived(isTiny || session.shelf.tuningOf(session.draft.adapter) !== undefined);
  /** As it is typed, which for a moment may be no range. */
  let typed = $state.raw<{ span: Span; lengths: string }>();

  function shownSpan(): Span {
    const { span, lengths } = session.draft;
    if (!isTrained) return span;
    if (lengths === 'published') return lengths;
    if (typed?.lengths === String(lengths)) return typed.span;
    const { low, high } = rangeOf(lengths);
    return [low, high];
  }

  function setSpan(span: Span) {
    const { draft } = session;
    if (!isTrained) draft.span = span;
    draft.lengths = spannedLengths(draft.task, span === 'published' ? span : [Math.max(0, span[0]), span[1]]);
    typed = { span, lengths: String(draft.lengths) };
  }
</script>

<ModelPicker {session} />
<TaskSettings
  bind:draft={session.draft}
  {isTiny}
  ontask={(task) => (session.draft = withTask(session.pretrainedDraft, task))}
/>
{#if twin}<p class="note">
    This model was not trained with that prompt. <button class="link" onclick={() => session.chooseModel(twin)}>
      Use {twin}
    </button>, which was.
  </p>{/if}
{#if session.isRemote}<p class="note">{FREE_ANSWERS_ONLY}</p>{:else}<AnswerSettings bind:draft={session.draft} />{/if}
<div>
  <Fold title="Grid and items">
    <GridSettings bind:draft={session.draft} bind:span={shownSpan, setSpan} />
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
  {#if !session.isRemote}<EngineSettings bind:bits={session.draft.bits} bind:backend={session.draft.backend}>
      {#if !closed}<button onclick={() => session.startBenchmark()}>Benchmark this device</button>{/if}
    </EngineSettings>{/if}
  {#if session.checked.valid}<Fold title="Share and scale out">
      <ShareSettings {session} spec={session.checked.valid} />
    </Fold>{/if}
</div>
