<script lang="ts">
  import { LIMITS, type Experiment } from '../../experiment/schema';
  import { integers } from '../../stats/series';
  import { INFERENCE_TYPES } from '../../tasks/premise-selection/types';
  import Field from './Field.svelte';
  import { LABELS } from './labels';

  let { draft = $bindable() }: { draft: Experiment } = $props();

  /** The page shows the whole span that the regime splits, so the two move together. */
  function setSpan(span: Experiment['span']) {
    draft.span = span;
    draft.lengths = span === 'published' ? span : integers(Math.max(0, span[0]), Math.min(span[1], LIMITS.length));
    if (draft.lengths.length === 0) draft.lengths = [0];
  }
</script>

<Field label={LABELS.types} group>
  <div class="types">
    {#each INFERENCE_TYPES as { type, name } (type)}
      <label title={name}>
        <input type="checkbox" value={type} bind:group={draft.types} aria-label="Type {type}" />{type}
      </label>
    {/each}
  </div>
</Field>
<Field label={LABELS.lengths} group hint="Length is the number of “all” premises in the proof.">
  <div class="row">
    {#if draft.span !== 'published'}
      {const [first, last] = $derived(draft.span)}
      <input
        type="number"
        aria-label="Shortest length"
        min="0"
        max={last}
        bind:value={() => first, (value) => setSpan([value, last])}
      />
      to
      <input
        type="number"
        aria-label="Longest length"
        min={first}
        max={LIMITS.length}
        bind:value={() => last, (value) => setSpan([first, value])}
      />
    {/if}
    <label>
      <input
        type="checkbox"
        bind:checked={() => draft.span === 'published', (on) => setSpan(on ? 'published' : [0, 9])}
      />
      Published
    </label>
  </div>
</Field>
<Field label="Knowledge base" group hint="The proof and its distractors, or 26–38 premises.">
  <div class="row">
    {#if draft.baseSize !== 'paper'}
      <input type="number" aria-label={LABELS.baseSize} min="0" max={LIMITS.distractors} bind:value={draft.baseSize} />
      distractors
    {/if}
    <label>
      <input
        type="checkbox"
        bind:checked={() => draft.baseSize === 'paper', (on) => (draft.baseSize = on ? 'paper' : 2)}
      />
      Paper size
    </label>
  </div>
</Field>
<div class="pair">
  <Field label={LABELS.perCell}><input type="number" min="1" max={LIMITS.perCell} bind:value={draft.perCell} /></Field>
  <Field label={LABELS.seed}><input type="number" min="0" bind:value={draft.seed} /></Field>
</div>
<Field label={LABELS.terms}>
  <select bind:value={draft.terms}>
    <option value="pseudowords">Pseudowords (galfon, tamru)</option>
    <option value="symbols">Symbols (x1, x2)</option>
  </select>
</Field>

<style>
  .types,
  .row,
  label {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 0.4rem;
    white-space: nowrap;
  }
  label {
    gap: 0.25rem;
  }
  .row input[type='number'] {
    width: 4rem;
  }
  input[type='checkbox'] {
    margin: 0;
  }
</style>
