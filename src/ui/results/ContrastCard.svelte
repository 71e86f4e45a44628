<script lang="ts">
  import { contrastIn } from '../../analysis/contrast';
  import type { Result } from '../../experiments/results';
  import { shownCells, trainingOf, type RunSpec } from '../../experiments/spec';
  import { cellKey } from '../../tasks/grid';
  import { TASKS } from '../../tasks/registry';
  import { clipped, counted } from '../../text/units';

  interface Props {
    spec: RunSpec;
    results: readonly Result[];
    isLive: boolean;
    oninspect?: (result: Result) => void;
  }

  const { spec, results, isLive, oninspect }: Props = $props();

  /** Enough to choose from, and few enough that the choice soon holds still. */
  const FIRST_ITEMS = 200;

  const task = $derived(TASKS[spec.experiment.task]);
  const pair = $derived(contrastIn(results.slice(0, FIRST_ITEMS)));
  const trained = $derived(
    new Set(
      trainingOf(spec)
        ? shownCells(spec)
            .filter(({ seen }) => seen)
            .map(cellKey)
        : [],
    ),
  );
  const brief = (text: string) => clipped(text, 220, 140);

  function sentenceOf(result: Result): string {
    const where =
      trained.size === 0 ? '' : trained.has(cellKey(result)) ? ', which it was trained on' : ', which it never saw';
    const { given, gold, firstWrong } = task.align(result, result.response);
    const noun = task.phrases.symbols.slice(0, -1);
    const slip =
      given < gold
        ? `it gives only ${counted(given, noun)} for ${gold}`
        : given > gold
          ? `it gives ${counted(given, noun)} for ${gold}`
          : `${noun} ${Math.min(firstWrong + 1, gold)} is wrong`;
    return `at length ${result.length}${where}${result.correct ? '' : `: ${slip}`}.`;
  }
</script>

<section class="card" aria-label="Two problems">
  <p>
    <b>{spec.recipe && isLive ? 'This is a tiny model, run live in this tab.' : `${task.title}.`}</b>
    {task.phrases.task}
    {task.lengthMeaning}
  </p>
  <div class="sides">
    {#each [pair.right, pair.wrong] as result, side (side)}
      <div class={side === 0 ? 'isRight' : 'isWrong'}>
        {#if result}
          {const puzzle = $derived(task.puzzle?.(result))}
          <p>
            <b class={result.correct ? 'right' : 'wrong'}>{result.correct ? '✓ Right' : '✗ Wrong'}</b>
            <svelte:boundary>
              {sentenceOf(result)}{#snippet failed()}at length {result.length}.{/snippet}
            </svelte:boundary>
          </p>
          <dl>
            {#if puzzle}
              <dt>Given</dt>
              <dd>{brief(puzzle.knowledgeBase.join(', '))}</dd>
            {/if}
            <dt>{puzzle ? 'Prove' : 'Question'}</dt>
            <dd>
              {brief(task.question(result))}
              {#if oninspect}<button
                  class="link"
                  aria-label="Inspect the {side === 0 ? 'right' : 'wrong'} answer"
                  onclick={() => oninspect(result)}
                >
                  Inspect
                </button>{/if}
            </dd>
            {#if !puzzle && !result.correct}
              <dt>Right answer</dt>
              <dd>{brief(task.gold(result))}</dd>
            {/if}
            <dt>Its answer</dt>
            <dd><b>{brief(result.response.trim()) || '(empty)'}</b></dd>
          </dl>
        {:else}
          <p class="note">
            {results.length > 0
              ? `None of its first answers is ${side === 0 ? 'right' : 'wrong'}.`
              : `A ${side === 0 ? 'right' : 'wrong'} answer appears here.`}
          </p>
        {/if}
      </div>
    {/each}
  </div>
</section>

<style>
  section {
    padding-block: 0.65rem;
  }
  .sides {
    display: grid;
    gap: 0.5rem;
    margin-top: 0.45rem;
  }
  @container (width >= 46rem) {
    .sides {
      grid-template-columns: minmax(0, 2fr) minmax(0, 3fr);
    }
  }
  .sides > div {
    min-height: 7.6rem;
    padding: 0.4rem 0.7rem;
    border-radius: 0.5rem;
  }
  .isRight {
    background: var(--right-wash);
  }
  .isWrong {
    background: var(--wrong-wash);
  }
  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 0 0.6rem;
    margin-top: 0.15rem;
    font-size: 0.9rem;
    overflow-wrap: anywhere;
  }
  dt {
    color: var(--muted);
  }
  dd button {
    float: right;
  }
</style>
