<script lang="ts">
  import { blobsOf } from '../../model/sources/files';
  import { trainedName, trainedSpec } from '../../runs/grid/trained';
  import type { Target } from '../../probes/curve';
  import type { Cell } from '../../tasks/grid';
  import { starterRecipe } from '../../training/starters';
  import { downloadFolder } from '../downloads';
  import Frame from '../Frame.svelte';
  import CurvesCard from '../results/CurvesCard.svelte';
  import HeatmapCard from '../results/HeatmapCard.svelte';
  import ItemsCard from '../results/ItemsCard.svelte';
  import StatusCard from '../results/StatusCard.svelte';
  import TaskCard from '../results/TaskCard.svelte';
  import Controls from '../setup/Controls.svelte';
  import LossCard from './LossCard.svelte';
  import RecipeSettings from './RecipeSettings.svelte';
  import { Replay } from './replay.svelte';
  import type { TrainingSession } from './training-session.svelte';
  import { trainingStatus } from './training-status';

  const { training, onrun }: { training: TrainingSession; onrun: (model: string) => void } = $props();
  let chosen = $state.raw<Cell>();
  let target = $state<Target>('length');
  let validRecipe = starterRecipe();
  const lastValid = $derived.by(() => (validRecipe = training.checked.valid?.recipe ?? validRecipe));
  /** The training's, and before any the one that the settings describe. */
  const recipe = $derived(training.view?.plan.recipe ?? lastValid);
  const spec = $derived(trainedSpec(recipe));
  const seeds = $derived(training.view?.seeds ?? []);
  const replay = new Replay(() => ({ seeds, isBusy: training.isBusy }));
  const checkpoints = $derived(replay.shown.map(({ checkpoint }) => checkpoint));
  const only = $derived(replay.shown.length === 1 ? replay.shown[0] : undefined);
  const names = $derived(training.kept.map(({ name }) => name).join(', '));

  function start() {
    replay.reset();
    void training.start();
  }

  const action = $derived.by(() => {
    if (training.view?.status === 'running') return { caption: 'Pause', act: () => training.pause() };
    if (training.view?.status === 'paused') return { caption: 'Resume', act: () => training.resume() };
    return { caption: 'Train', act: training.checked.valid && start };
  });
</script>

<Frame view="train" isBusy={training.isBusy}>
  {#snippet settings()}<RecipeSettings bind:draft={training.draft} {lastValid} isLocked={training.isBusy} />{/snippet}
  {#snippet controls()}
    <Controls
      {action}
      stop={training.isBusy ? { caption: 'Stop', act: () => training.stop() } : undefined}
      problem={training.checked.problem}
    />
  {/snippet}
  <StatusCard
    status={trainingStatus(training.view)}
    backend={training.view?.setup?.backend}
    note={names && `Saved in this browser, and listed among the models: ${names}.`}
    error={training.error}
  >
    {#if only && training.view?.status !== 'running'}
      {const { recipe, checkpoint } = $derived(only)}
      <button onclick={() => downloadFolder(trainedName(recipe, checkpoint.step), blobsOf(checkpoint.files))}>
        Export model
      </button>
      <button onclick={() => training.keep(recipe, checkpoint).then((name) => name && onrun(name))}>
        Run this model
      </button>
    {/if}
  </StatusCard>
  <LossCard {seeds} steps={recipe.steps} {replay} />
  <div class="figures">
    <HeatmapCard
      {spec}
      answersBySeed={checkpoints.length > 0 ? checkpoints.map(({ results }) => results) : [[]]}
      bind:chosen
    />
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
    seed={only ? undefined : replay.shown.at(0)?.recipe.seed}
    bind:chosen
  />
  <TaskCard experiment={spec.experiment} />
</Frame>
