<script lang="ts">
  import { PAPER_SCALE_NAMES, PAPER_SCALES, type PaperScale } from '../../experiments/paper';
  import Field from '../setup/Field.svelte';
  import type { ScaleTimes } from './forecasts.svelte';

  const { scale, times, onchoose }: { scale: PaperScale; times: ScaleTimes; onchoose: (scale: PaperScale) => void } =
    $props();
</script>

<p class="note">
  Do solved examples in the prompt (MIND) help a model with proofs of lengths that it was not trained on? Four arms find
  out.
</p>
<Field label="Scale" group>
  <div role="radiogroup" aria-label="Scale">
    {#each PAPER_SCALE_NAMES as name (name)}
      <label>
        <input type="radio" name="scale" checked={name === scale} onchange={() => onchoose(name)} />
        <b>{PAPER_SCALES[name].name}</b>
        <span>{times[name] ?? ''}</span>
        <span class="note">{PAPER_SCALES[name].description}</span>
      </label>
    {/each}
  </div>
</Field>

<style>
  div {
    display: grid;
    gap: 0.35rem;
  }
  label {
    display: grid;
    grid-template-columns: auto 1fr auto;
    gap: 0 0.35rem;
    padding: 0.45rem 0.6rem;
    border: 1px solid var(--edge);
    border-radius: 0.5rem;
    cursor: pointer;
  }
  label:has(:checked) {
    border-color: var(--accent);
    background: var(--accent-wash);
  }
  label .note {
    grid-column: 2 / -1;
  }
</style>
