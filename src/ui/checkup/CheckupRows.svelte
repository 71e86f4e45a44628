<script lang="ts">
  import { counted } from '../../text/units';
  import { checkupCurve } from '../../figures/checkup-curve';
  import {
    changeText,
    CHECKUP_METHOD,
    failureLines,
    foldedText,
    rowsOf,
    summaryOf,
    type CheckupRow,
  } from '../../figures/checkup-text';
  import { changesOf, regressionOf } from '../../analysis/checkup/changes';
  import { findingOf, type CheckupAnswers, type Finding } from '../../analysis/checkup/findings';
  import { resultsOf } from '../../analysis/checkup/search';
  import Plot from '../results/Plot.svelte';

  /** With an `earlier` one, the two are compared. */
  const { title, examined, earlier }: { title: string; examined: CheckupAnswers; earlier?: CheckupAnswers } = $props();

  /** A round adds to one task, so the others' findings stand. */
  const known = new WeakMap<object, Finding & { tooLong?: number }>();
  const findings = $derived(
    examined.head.experiments.map((experiment) => {
      const results = resultsOf(experiment, examined.results);
      const last = known.get(experiment);
      const tooLong = examined.head.tooLong?.[experiment.task];
      const finding =
        last?.n === results.length && last.tooLong === tooLong
          ? last
          : { ...findingOf(experiment, results, tooLong), tooLong };
      known.set(experiment, finding);
      return finding;
    }),
  );
  const changes = $derived(earlier ? changesOf(earlier, examined) : []);
  const { shown, folded } = $derived(rowsOf(findings, changes));
</script>

{#snippet list(rows: CheckupRow[])}
  <ul class="rows">
    {#each rows as { sides, change } (sides[0].task)}
      {const [finding] = $derived(sides)}
      <li>
        <div>
          <h3>{finding.title}</h3>
          <p class="note">{finding.types.join('; ')} · {sides.map(({ n }) => counted(n, 'item')).join(' and ')}</p>
          {#each sides as { sentence }, side (side)}
            <p>
              {#if change}<b class={'ab'[side]}>{'AB'[side]}</b>{/if}
              {sentence}
            </p>
          {/each}
          {#if change}<p class={{ wrong: change.change === 'worse', right: change.change === 'better' }}>
              <b>{changeText(change)}</b>
            </p>{/if}
        </div>
        {#if sides.some(({ n }) => n > 0)}<Plot
            label="{finding.title}: accuracy by length"
            height={6.6}
            hasTools={false}
            figure={checkupCurve.bind(undefined, sides)}
          />{/if}
        <div class="failure">
          {#each failureLines(sides) as [name, text] (name)}<p><span>{name}:</span> {text}</p>{/each}
        </div>
      </li>
    {/each}
  </ul>
{/snippet}

<section class="card" aria-label="Checkup">
  <header>
    <h2>{title}</h2>
    {#if earlier}<p><b>{regressionOf(changes, examined).sentence}</b></p>{:else if examined.results.length > 0}<p>
        {summaryOf(findings)}
      </p>{/if}
  </header>
  {@render list(shown)}
  {#if folded.length > 0}<details><summary>{foldedText(folded)}</summary>{@render list(folded)}</details>{/if}
  {#if examined.results.length > 0}<p class="note">{CHECKUP_METHOD}</p>{/if}
</section>

<style>
  li {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(16rem, 100%), 1fr));
    gap: 0.3rem 1.5rem;
    padding: 0.45rem 0;
    border-top: 1px solid var(--line);
    overflow-wrap: anywhere;
  }
  summary {
    padding: 0.45rem 0;
    border-top: 1px solid var(--line);
  }
  .failure {
    font-size: 0.86rem;
  }
  span {
    color: var(--muted);
  }
  .a {
    color: var(--accent);
  }
  .b {
    color: var(--second);
  }
</style>
