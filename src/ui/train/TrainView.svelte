<script lang="ts">
  import { onMount } from 'svelte';
  import { blobsOf } from '../../model/sources/files';
  import type { Target } from '../../probes/curve';
  import { trainedName } from '../../runs/grid/trained';
  import { READY, trainingStatus } from '../../runs/status';
  import { isUnderWay } from '../../runs/store';
  import { pooled } from '../../runs/studies/study';
  import { armOf } from '../../runs/training/report';
  import type { Cell } from '../../tasks/grid';
  import { starterRecipe } from '../../training/starters';
  import { downloadFolder } from '../downloads';
  import Frame from '../Frame.svelte';
  import CurvesCard from '../results/CurvesCard.svelte';
  import HeatmapCard from '../results/HeatmapCard.svelte';
  import ItemsCard from '../results/ItemsCard.svelte';
  import ResumeButton from '../results/ResumeButton.svelte';
  import StatusCard from '../results/StatusCard.svelte';
  import TaskCard from '../results/TaskCard.svelte';
  import WorkNotes from '../results/WorkNotes.svelte';
  import Controls from '../setup/Controls.svelte';
  import { buttonsOf } from '../setup/model-controls';
  import LossCard from './LossCard.svelte';
  import RecipeSettings from './RecipeSettings.svelte';
  import { Replay } from './replay.svelte';
  import type { TrainingSession } from './training-session.svelte';

  const { training, onrun }: { training: TrainingSession; onrun: (model: string) => void } = $props();
  let chosen = $state.raw<Cell>();
  let target = $state<Target>('length');
  let validRecipe = starterRecipe();
  const shown = $derived(training.shown);
  const lastValid = $derived.by(() => (validRecipe = training.checked.valid?.recipe ?? validRecipe));
  /** The training's, and before any the one that the settings describe. */
  const recipe = $derived(shown?.work.head.plan.recipe ?? lastValid);
  const isBusy = $derived(training.desk.isBusy);
  const seeds = $derived(shown?.work.seeds ?? []);
  const replay = new Replay(() => ({ checkpoints: shown?.results ?? [], isBusy: isUnderWay(shown?.status) }));
  const checkpoints = $derived(replay.shown);
  const only = $derived(checkpoints.length === 1 ? checkpoints[0] : undefined);
  const arm = $derived(pooled(armOf(recipe, checkpoints)));
  const spec = $derived(arm.spec);
  const names = $derived(training.kept.map(({ name }) => name).join(', '));
  /** Where it is paused or stopped, that step's checkpoint is on its way. */
  const isSettled = $derived(shown?.status !== 'running' && (!isBusy || shown?.work.isTested));
  const UNTRAINED = { ...READY, detail: 'Press Train. A new model learns in this tab, from nothing.' };

  onMount(() => void training.welcome());

  function start() {
    replay.reset();
    void training.start();
  }
</script>

<Frame view="train" {isBusy}>
  {#snippet settings()}<RecipeSettings bind:draft={training.draft} {lastValid} isLocked={isBusy} />{/snippet}
  {#snippet controls()}
    <Controls
      {...buttonsOf(training.desk, {}, { caption: 'Train', act: training.checked.valid && start })}
      problem={training.checked.problem}
    />
  {/snippet}
  <StatusCard
    status={shown ? trainingStatus(shown.work) : UNTRAINED}
    backend={shown?.work.head.setup?.backend}
    note={names && `Saved in this browser, and listed among the models: ${names}.`}
    error={training.desk.error}
  >
    {#if shown}<ResumeButton {shown} {isBusy} onclick={() => training.desk.resume()} />{/if}
    {#if shown && only && isSettled}
      {const { recipe, checkpoint } = $derived({ recipe: shown.work.recipeOf(only.seed), checkpoint: only })}
      <button onclick={() => downloadFolder(trainedName(recipe, checkpoint.step), blobsOf(checkpoint.files))}>
        Export model
      </button>
      <button onclick={() => training.keep(recipe, checkpoint).then((name) => name && onrun(name))}>
        Run this model
      </button>
    {/if}
  </StatusCard>
  <WorkNotes owner={training} />
  <LossCard {seeds} {recipe} {arm} {replay} />
  <div class="figures">
    <HeatmapCard {spec} answersBySeed={arm.answersBySeed} bind:chosen />
    <CurvesCard
      {spec}
      layers={recipe.layers}
      curves={checkpoints.flatMap(({ curves }) => curves.filter((curve) => curve.target === target))}
      message={checkpoints.length > 0
        ? undefined
        : 'A linear probe reads each layer at each checkpoint. Its curve appears here.'}
      bind:target
    >
      Read at the last token of the answer.
    </CurvesCard>
  </div>
  <ItemsCard
    {spec}
    results={checkpoints.at(0)?.results ?? []}
    seed={only ? undefined : checkpoints.at(0)?.seed}
    bind:chosen
  />
  <TaskCard experiment={spec.experiment} />
</Frame>
