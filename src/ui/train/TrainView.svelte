<script lang="ts">
  import { onMount } from 'svelte';
  import { studyText } from '../../formats/study-file';
  import { untunedWarnings } from '../../runs/grid/answer-warnings';
  import { loadStatus, READY } from '../../runs/status';
  import { trainingStatus } from '../../runs/training/status';
  import { isUnderWay } from '../../runs/store';
  import { scaleOf } from '../../runs/training/paper';
  import { kindOf, memberName, modelName, recipeOf, type TrainingPlan } from '../../runs/training/plan';
  import { counted } from '../../text/units';
  import { starterRecipe } from '../../training/starters';
  import { download } from '../downloads';
  import Frame from '../Frame.svelte';
  import ResumeButton from '../results/ResumeButton.svelte';
  import StatusCard from '../results/StatusCard.svelte';
  import WorkNotes from '../results/WorkNotes.svelte';
  import type { Session } from '../session.svelte';
  import Controls from '../setup/Controls.svelte';
  import { buttonsOf, modelCost } from '../setup/model-controls';
  import { addressOf } from '../views';
  import { forecastsOf } from './forecasts.svelte';
  import PlanSettings from './PlanSettings.svelte';
  import { Replay } from './replay.svelte';
  import StudyResults from './StudyResults.svelte';
  import type { TrainingSession } from './training-session.svelte';
  import TrainingResults from './TrainingResults.svelte';
  import ExportModel from './ExportModel.svelte';
  import { provenanceLine } from '../../figures/provenance';
  import { setProvenance } from '../results/provenance-context';

  const { session, training }: { session: Session; training: TrainingSession } = $props();
  const INVITATIONS = {
    tiny: 'Press Train. A new model learns in this tab, from nothing.',
    tuning: 'Press Train. The model is tested as it is, and then learns the outlined cells.',
    study: 'Press Train. Each arm is trained and tested in turn.',
  };
  let validPlan: TrainingPlan = { recipe: starterRecipe(), seeds: 1, backend: 'auto' };
  const { shown, base, checked } = $derived(training);
  const lastValid = $derived.by(() => (validPlan = checked.valid ?? validPlan));
  /** The training's, and before any the one that the settings describe. */
  const plan = $derived(shown?.work.plan ?? lastValid);
  const kind = $derived(kindOf(plan));
  const isBusy = $derived(training.desk.isBusy);
  const phase = $derived(base && training.host.phase);
  const partial = $derived(shown?.work.partial);
  const tested = $derived(shown?.results ?? []);
  const checkpoints = $derived(partial ? [...tested, partial] : tested);
  const replay = new Replay(() => ({ checkpoints, isBusy: isUnderWay(shown?.status) }));
  const only = $derived(kind !== 'study' && replay.shown.length === 1 ? replay.shown[0] : undefined);
  const names = $derived(training.kept.map(({ name }) => name).join(', '));
  /** Where it is paused or stopped, that step's checkpoint is on its way. */
  const isSettled = $derived(shown?.status !== 'running' && (!isBusy || shown?.work.isTested));
  const alternative = $derived(training.host.alternative?.refused === base?.draft.model && training.host.alternative);
  const forecasts = forecastsOf(() => ({ session, training, plan: lastValid }));

  const status = $derived.by(() => {
    if (phase) return loadStatus(phase);
    return shown ? trainingStatus(shown.work) : { ...READY, detail: INVITATIONS[kind] };
  });

  onMount(() => void training.welcome());

  function start() {
    replay.reset();
    void training.start();
  }

  function run(name: string | undefined) {
    if (!name) return;
    void session.restartWith(session.draftFor(name));
    location.hash = addressOf('run');
  }

  const studied = $derived(
    tested.flatMap((each) => (each.files ? [{ name: memberName(recipeOf(plan, each), each), files: each.files }] : [])),
  );

  function saveStudy() {
    const name = kind === 'tuning' ? modelName(plan.recipe) : scaleOf(plan) ? 'paper' : plan.recipe.task;
    if (shown) download(`${name}.study.json`, new Blob([studyText(shown.work)], { type: 'application/json' }));
  }

  setProvenance(() => {
    const { base: model = { name: modelName(plan.recipe) }, setup } = shown?.work.head ?? {};
    return setup && provenanceLine({ ...model, backend: setup.backend }, plan.recipe.seed);
  });
</script>

<Frame view="train" {isBusy}>
  {#snippet settings()}<PlanSettings {training} {lastValid} times={forecasts.byScale} isLocked={isBusy} />{/snippet}
  {#snippet controls()}
    <Controls
      {...buttonsOf(
        training.desk,
        { phase },
        { caption: 'Train', act: checked.valid && !forecasts.problem ? start : undefined },
      )}
      problem={base?.draft.model === '' ? undefined : (checked.problem ?? forecasts.problem)}
      note={lastValid.arms && `${counted(lastValid.arms.length * lastValid.seeds, 'model')} to train.`}
      cost={checked.valid && base && modelCost(base)}
    >
      {#if forecasts.own && checked.valid && (!isBusy || phase)}<p class="note">{forecasts.own}</p>{/if}
    </Controls>
  {/snippet}
  <StatusCard
    {status}
    backend={phase ? training.host.backend : shown?.work.head.setup?.backend}
    note={names && `Saved in this browser, and listed among the models: ${names}.`}
    warnings={shown?.work.head.base && [...(shown.work.head.base.warnings ?? []), ...untunedWarnings(tested)]}
    error={training.desk.error}
  >
    {#if alternative}
      <button class="primary" onclick={() => base?.chooseModel(alternative.model)}>Use {alternative.model}</button>
    {/if}
    {#if shown}<ResumeButton {shown} {isBusy} onclick={() => training.resume()} />{/if}
    {#if kind !== 'tiny' && tested.length > 0 && isSettled}<button onclick={saveStudy}>Save results</button>{/if}
    {#if kind === 'study' && isSettled && studied.length > 0}<ExportModel
        models={studied}
        trained={plan.recipe}
        caption="Export models"
      />{/if}
    {#if only?.files && isSettled}
      {const { recipe, checkpoint, files } = $derived({
        recipe: recipeOf(plan, only),
        checkpoint: only,
        files: only.files,
      })}
      <ExportModel models={[{ name: modelName(recipe, checkpoint.step), files }]} trained={recipe} />
      <button onclick={() => training.keep(recipe, checkpoint).then(run)}>Run this model</button>
    {/if}
  </StatusCard>
  <WorkNotes owner={training} />
  {#if kind === 'study'}
    <StudyResults {plan} seeds={shown?.work.seeds ?? []} {tested} {partial} />
  {:else}
    <TrainingResults {plan} seeds={shown?.work.seeds ?? []} layers={shown?.work.head.base?.layers} {tested} {replay} />
  {/if}
</Frame>
