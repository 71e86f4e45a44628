<script lang="ts">
  import { premiseList } from '../../tasks/premise-selection/prompt';
  import { scoreResponse } from '../../tasks/premise-selection/score';
  import Segmented from '../controls/Segmented.svelte';
  import Term from '../controls/Term.svelte';
  import { marksOf, type Puzzle } from '../../figures/proof-graph';
  import ProofGraph from './ProofGraph.svelte';

  interface Props {
    puzzle: Puzzle;
    /** The model's, once it has been asked. */
    response?: string;
    /** Why there is no gold proof. */
    flaw?: string;
  }
  const { puzzle, response, flaw }: Props = $props();
  type Shown = 'yours' | 'model' | 'gold';

  // Another puzzle starts the learner afresh.
  let attempt = $derived({ puzzle, picked: [] as string[], isChecked: false });
  let shown = $derived<Shown>(puzzle && response !== undefined ? 'model' : 'yours');
  const isPicking = $derived(shown === 'yours' && !attempt.isChecked);
  const answer = $derived({ yours: premiseList(attempt.picked), model: response, gold: undefined }[shown]);
  const marks = $derived(marksOf(isPicking ? { ...puzzle, premises: undefined } : puzzle, answer));
  const options = $derived<[Shown, string][]>([
    ['yours', 'Your answer'],
    ...(response === undefined ? [] : [['model', 'The model’s'] as [Shown, string]]),
    ...(puzzle.premises ? [['gold', 'Right answer'] as [Shown, string]] : []),
  ]);
  const isRight = $derived(
    puzzle.premises && answer !== undefined && !isPicking
      ? scoreResponse({ ...puzzle, premises: puzzle.premises }, answer).correct
      : undefined,
  );

  function pick(premise: string) {
    const { picked } = attempt;
    attempt = {
      ...attempt,
      picked: picked.includes(premise) ? picked.filter((other) => other !== premise) : [...picked, premise],
    };
  }
</script>

<section class="card" aria-label="The problem">
  <header>
    <h2>Which <Term name="premise" text="premises" /> prove that <em>{puzzle.hypothesis}</em>?</h2>
    <Segmented label="Whose answer" {options} bind:value={() => shown, (picked) => (shown = picked ?? shown)} />
  </header>
  <div class="tools">
    <p role="status">
      {#if flaw}
        {flaw} So there is no right answer.
      {:else if isPicking}
        Try it first: pick the premises that the proof needs, and no others.
      {:else if isRight === undefined}
        An exact solver found this proof. No other set of premises will do.
      {:else}
        <b class={isRight ? 'right' : 'wrong'}>
          {isRight ? '✓' : '✗'}
          {shown === 'yours' ? 'You are' : 'The model is'}
          {isRight ? 'right' : 'wrong'}.
        </b>
      {/if}
    </p>
    {#if shown === 'yours' && puzzle.premises}
      <button
        disabled={attempt.picked.length === 0}
        onclick={() => (attempt = { ...attempt, isChecked: !attempt.isChecked })}
      >
        {attempt.isChecked ? 'Try again' : 'Check my answer'}
      </button>
    {/if}
  </div>
  <ProofGraph {puzzle} {marks} onpick={isPicking ? pick : undefined} />
</section>

<style>
  em {
    color: var(--accent);
    font-style: normal;
    overflow-wrap: anywhere;
  }
  .tools {
    min-height: 2.1rem;
  }
</style>
