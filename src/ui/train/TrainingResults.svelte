<script lang="ts">
  import type { Target } from '../../probes/curve';
  import type { TrainingPlan } from '../../experiments/training-plan';
  import { pooledTests, type Checkpoint, type SeedProgress } from '../../analysis/training-report';
  import { shownCells } from '../../experiments/spec';
  import { cellKey, type Cell } from '../../tasks/grid';
  import { isTuning } from '../../training/tuning';
  import CurvesCard from '../results/CurvesCard.svelte';
  import HeatmapCard from '../results/HeatmapCard.svelte';
  import ItemsCard from '../results/ItemsCard.svelte';
  import TaskCard from '../results/TaskCard.svelte';
  import LossCard from './LossCard.svelte';
  import type { Replay } from './replay.svelte';

  interface Props {
    plan: TrainingPlan;
    seeds: readonly SeedProgress[];
    /** A pretrained model's, once it is loaded. */
    layers: number | undefined;
    tested: readonly Checkpoint[];
    replay: Replay;
  }
  const { plan, seeds, layers, tested, replay }: Props = $props();
  let chosen = $state.raw<Cell>();
  let target = $state<Target>('length');
  const { recipe } = $derived(plan);
  const checkpoints = $derived(replay.shown);
  const arm = $derived(pooledTests(plan, checkpoints, undefined, isTuning(recipe) ? 0 : undefined));
  const spec = $derived(arm.spec);
  const untuned = $derived(tested.filter(({ step }) => step === 0));
  const curves = $derived(
    checkpoints.flatMap((checkpoint) => checkpoint.curves.filter((curve) => curve.target === target)),
  );
  const NO_CURVES = {
    before: 'A linear probe reads each layer at each checkpoint. Its curve appears here.',
    testing: 'The probes are fitted when this test is done.',
  };
  const isChosen = $derived(
    checkpoints.length > 0 && shownCells(spec).some((cell) => chosen && cellKey(cell) === cellKey(chosen)),
  );
</script>

{#snippet probes()}
  <CurvesCard
    {spec}
    layers={isTuning(recipe) ? layers : recipe.layers}
    {curves}
    message={curves.length > 0 ? undefined : NO_CURVES[checkpoints.length > 0 ? 'testing' : 'before']}
    bind:target
  >
    Read at the last token of the {spec.experiment.position}.
  </CurvesCard>
{/snippet}
{#snippet itemList()}
  <ItemsCard
    {spec}
    results={checkpoints.at(0)?.results ?? []}
    seed={checkpoints.length > 1 ? checkpoints[0].seed : undefined}
    bind:chosen
  />
{/snippet}

<LossCard {seeds} {recipe} {arm} untuned={untuned.length > 0 ? pooledTests(plan, untuned) : undefined} {replay} />
<div class="figures">
  <HeatmapCard {spec} answersBySeed={arm.answersBySeed} bind:chosen />
  {#if isChosen}{@render itemList()}{:else}{@render probes()}{/if}
</div>
{#if isChosen}{@render probes()}{:else}{@render itemList()}{/if}
<TaskCard experiment={spec.experiment} />
