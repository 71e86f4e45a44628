<script lang="ts" module>
  import type { PlanKind, TrainingPlan } from '../../experiments/training-plan';

  /** The settings of the kinds that are not on show, so that a look at another loses nothing. */
  const setAside: Partial<Record<PlanKind, TrainingPlan>> = {};
</script>

<script lang="ts">
  import { paperPlan, scaleOf, type PaperScale } from '../../experiments/paper';
  import { kindOf, MAX_SEEDS } from '../../experiments/training-plan';
  import { overTuning, starterTuning, TUNING_LIMITS } from '../../experiments/tuning';
  import { ITEM_LIMITS } from '../../tasks/grid-task';
  import type { TaskName } from '../../tasks/registry';
  import { RECIPE_LIMITS } from '../../training/recipe';
  import { starterRecipe } from '../../training/starters';
  import { isTuning } from '../../training/tuning';
  import Segmented from '../controls/Segmented.svelte';
  import Field from '../setup/Field.svelte';
  import Fold from '../setup/Fold.svelte';
  import GridSettings from '../setup/GridSettings.svelte';
  import { LABELS } from '../setup/labels';
  import ModelPicker from '../setup/ModelPicker.svelte';
  import PromptKind from '../setup/PromptKind.svelte';
  import RegimeSettings from '../setup/RegimeSettings.svelte';
  import TaskSelect from '../setup/TaskSelect.svelte';
  import AdapterSettings from './AdapterSettings.svelte';
  import type { ScaleTimes } from './forecasts.svelte';
  import ScaleChoice from './ScaleChoice.svelte';
  import SeenGrid from './SeenGrid.svelte';
  import TinyOptimiser from './TinyOptimiser.svelte';
  import TinyShape from './TinyShape.svelte';
  import type { TrainingSession } from './training-session.svelte';

  interface Props {
    training: TrainingSession;
    lastValid: TrainingPlan;
    times: ScaleTimes;
    isLocked: boolean;
  }
  const { training, lastValid, times, isLocked }: Props = $props();
  const { draft, base } = $derived(training);
  const kind = $derived(kindOf(draft));
  const scale = $derived(scaleOf(draft));
  const model = $derived(base?.draft.model || training.likelyBase);

  function chooseKind(next: PlanKind = kind) {
    setAside[kind] = $state.snapshot(draft);
    const recipe = next === 'tiny' ? starterRecipe() : starterTuning(model);
    training.setUp(
      setAside[next] ?? (next === 'study' ? paperPlan('tiny', model) : { recipe, seeds: 1, backend: draft.backend }),
    );
  }

  function chooseScale(next: PaperScale) {
    training.setUp({ ...paperPlan(next, model), seeds: draft.seeds, backend: draft.backend });
  }

  function chooseTask(task: TaskName) {
    draft.recipe = base ? { ...starterTuning(base.draft.model, task), bits: base.draft.bits } : starterRecipe(task);
  }

  const followSpan = () =>
    base &&
    Object.assign(draft.recipe, overTuning({ task: draft.recipe.task }, { span: $state.snapshot(draft.recipe.span) }));
</script>

<Segmented
  label="What to train"
  options={[
    ['tiny', 'Tiny'],
    ['tuning', 'Pretrained'],
    ['study', 'The paper'],
  ]}
  bind:value={() => kind, chooseKind}
/>
{#if scale}<ScaleChoice {scale} {times} onchoose={chooseScale} />{/if}
{#if base}<ModelPicker session={base} isBase />{/if}
{#if scale}
  <div class="pair">
    <Field label={LABELS.heldOut}>
      <input type="number" min="1" max={ITEM_LIMITS.length} bind:value={draft.recipe.heldOut} />
    </Field>
    <Field label={LABELS.studyCount}>
      <input type="number" min="1" max={ITEM_LIMITS.studyCount} bind:value={draft.recipe.studyCount} />
    </Field>
  </div>
{:else}
  {#if draft.arms}
    <p class="note">
      This study’s arms each change some of these settings: {draft.arms.map(({ name }) => name).join('; ')}.
    </p>
  {/if}
  <TaskSelect task={draft.recipe.task} onchoose={chooseTask} />
  <Field label="Drag over the lengths to train on" group>
    <SeenGrid
      recipe={lastValid.recipe}
      {isLocked}
      onchoose={(seen) => Object.assign(draft.recipe, { regime: 'custom', seen })}
    />
  </Field>
  <RegimeSettings bind:draft={training.draft.recipe} />
  <PromptKind bind:draft={training.draft.recipe} />
{/if}
{#if !isTuning(draft.recipe)}<TinyShape bind:recipe={draft.recipe} />{/if}
<div class="pair">
  {#if isTuning(draft.recipe)}
    <Field label={LABELS.examples} hint="Solved problems to learn from.">
      <input type="number" min="1" max={TUNING_LIMITS.examples} bind:value={draft.recipe.examples} />
    </Field>
  {:else}
    <Field label={LABELS.steps} hint="Updates of the weights.">
      <input type="number" min="1" max={RECIPE_LIMITS.steps} bind:value={draft.recipe.steps} />
    </Field>
  {/if}
  <Field label={LABELS.seeds} hint="Models, each from its own random start.">
    <input type="number" min="1" max={MAX_SEEDS} bind:value={draft.seeds} />
  </Field>
</div>
<div>
  <Fold title="Grid"><GridSettings bind:draft={training.draft.recipe} onspan={followSpan} /></Fold>
  {#if isTuning(draft.recipe)}
    <AdapterSettings bind:recipe={draft.recipe} bind:backend={training.draft.backend} />
  {:else}
    <TinyOptimiser bind:recipe={draft.recipe} bind:backend={training.draft.backend} />
  {/if}
</div>
