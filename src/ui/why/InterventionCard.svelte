<script lang="ts" module>
  import { browserStore } from '../../formats/storage/database';
  import { StudyRunner } from '../../runs/studies/study-runner';
  import { lasting } from '../lasting.svelte';
  import { live } from '../live.svelte';
  import { workers } from '../workers';

  /** It outlives the card, so that a control is run once. */
  const study = lasting(() => live(new StudyRunner(browserStore, workers.openProbes)));
</script>

<script lang="ts">
  import { untrack } from 'svelte';
  import type { GridRun } from '../../runs/grid/grid-run';
  import { controlsOf } from '../../runs/interventions/controls';
  import { interventionName } from '../../runs/interventions/settings';
  import { isSameModel } from '../../runs/models/record';
  import { runStatus } from '../../runs/status';
  import { compareRuns } from '../../runs/studies/compare';
  import Term from '../controls/Term.svelte';
  import { differenceFigure } from '../../figures/difference';
  import Plot from '../results/Plot.svelte';
  import { comparisonSummary } from '../runs/comparison-summary';
  import type { Session } from '../session.svelte';

  const { session, run }: { session: Session; run: GridRun } = $props();
  const planned = $derived(controlsOf(run.spec).map((arm) => ({ ...arm, id: `${run.model.fingerprint} ${arm.id}` })));
  const arms = $derived(planned.map((arm) => ({ ...arm, control: study.runs.find(({ id }) => id === arm.id)?.run })));
  const waiting = $derived(arms.find(({ control }) => !control?.isWhole));
  const status = $derived(study.runs && waiting?.control?.status === 'running' && runStatus(waiting.control).detail);

  const start = () =>
    session.desk.borrow(async (loan) => {
      await study.runSeed(loan, planned, (control) => {
        if (!isSameModel(control.model, run.model))
          throw new Error(`${run.model.name} is no longer the model of this run.`);
      });
      for (const { run: control } of study.runs) control.close();
    });

  let tried: GridRun | undefined;
  $effect(() => {
    if (!waiting || !run.spec.recipe || tried === run || session.host.isBusy) return;
    tried = run;
    untrack(() => void start());
  });
</script>

<section class="card" aria-label="The change">
  <header>
    <h2>What does the change do?</h2>
    {#if waiting && !status}<button disabled={session.host.isBusy} onclick={start}>
        Run without it, to compare
      </button>{/if}
  </header>
  <p class="note">
    With {interventionName(run.spec.experiment)}. Each cell has a <Term name="paired test" /> on the same items.
  </p>
  {#if status}<p role="status">{waiting?.name}: {status}</p>{/if}
  <div class={['figures', { even: arms.length > 1 }]}>
    {#each arms as { id, name, control } (id)}
      {#if control?.isWhole}
        {const names = $derived([name, 'Changed'])}
        {const comparison = $derived(compareRuns(control, run))}
        <div>
          <p>
            {comparisonSummary(
              comparison,
              names.map((own) => `“${own}”`),
            )}
          </p>
          <Plot
            label="Changed minus {name}"
            height={13 + 2.1 * Math.max(3, run.spec.experiment.types.length)}
            figure={differenceFigure.bind(undefined, run.spec, { ...comparison, names })}
          />
        </div>
      {/if}
    {/each}
  </div>
</section>
