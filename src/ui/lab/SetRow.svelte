<script lang="ts">
  import type { Snippet } from 'svelte';
  import { LAB_LIMITS } from '../../jobs/lab/settings';
  import type { LabSession } from './lab-session.svelte';
  import type { Tick } from './set-choice.svelte';

  interface Props {
    lab: LabSession;
    name: string;
    /** Undefined until it is loaded. */
    tick: Tick | undefined;
    isLoading?: boolean;
    onload?: () => void;
    /** Notes on it. */
    children?: Snippet;
  }
  const { lab, name, tick, isLoading = false, onload, children }: Props = $props();
  const chosen = $derived(tick && lab.sets.find(tick));

  function toggle(isOn: boolean) {
    if (!tick) onload?.();
    else if (isOn) lab.sets.choose(tick);
    else lab.sets.drop(tick);
  }
</script>

<li>
  <label>
    <input type="checkbox" disabled={isLoading} bind:checked={() => isLoading || chosen !== undefined, toggle} />{name}
  </label>
  {#if chosen}
    <input
      type="number"
      min="1"
      max={LAB_LIMITS.perSet}
      aria-label="Questions from {name}"
      placeholder={String(lab.draft.perSet)}
      bind:value={() => chosen.count, (count) => lab.sets.choose({ ...chosen, count })}
    />
  {/if}
  {#if children}<div class="note">{@render children()}</div>{/if}
</li>

<style>
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: center;
    min-height: 1.65rem;
    overflow-wrap: anywhere;
  }
  label {
    display: flex;
    align-items: center;
    gap: 0.4rem;
  }
  [type='checkbox'] {
    margin: 0;
  }
  li input[type='number'] {
    width: 4.2rem;
    padding: 0 0.3rem;
    font-size: 0.86rem;
  }
  div {
    grid-column: 1 / -1;
    margin: 0 0 0.3rem 1.35rem;
  }
</style>
