<script lang="ts">
  import type { OwnTask } from '../../tasks/own/outline';
  import { clipped, counted } from '../../text/units';

  const { own: ownTask }: { own: OwnTask } = $props();

  const SHOWN_CHARACTERS = 160;

  const { title, types } = $derived(ownTask.outline);
  /** Each type's shortest, middle and longest. */
  const shown = $derived(
    ownTask.cells.filter(({ type, length }) => {
      const { lengths } = types[type - 1];
      return [0, lengths.length >> 1, lengths.length - 1].includes(lengths.indexOf(length));
    }),
  );
</script>

<section aria-label="Preview">
  <h3>{title}: {counted(types.length, 'type')}</h3>
  <p class="note">Lengths: {[...new Set(types.flatMap(({ lengths }) => lengths))].sort((a, b) => a - b).join(', ')}</p>
  {#each shown as { type, length, test, training } (`${type} ${length}`)}
    {const [{ question, answer }] = $derived([...training, ...test])}
    <div>
      <p class="note">{types[type - 1].name}, length {length}</p>
      <p>{clipped(question, SHOWN_CHARACTERS)} → <b>{clipped(answer, SHOWN_CHARACTERS)}</b></p>
    </div>
  {/each}
</section>

<style>
  section {
    display: grid;
    gap: 0.45rem;
  }
  p {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
    word-spacing: 0.15em;
  }
</style>
