<script lang="ts">
  import { ITEM_LIMITS } from '../../tasks/grid-task';

  /** `noun` completes "Shortest" and "Longest". */
  let { noun, range = $bindable() }: { noun: string; range: [number, number] } = $props();
  const [first, last] = $derived(range);
</script>

<span>
  <input
    type="number"
    aria-label="Shortest {noun}"
    min="0"
    max={last}
    bind:value={() => first, (value) => (range = [value, last])}
  />
  to
  <input
    type="number"
    aria-label="Longest {noun}"
    min={first}
    max={ITEM_LIMITS.length}
    bind:value={() => last, (value) => (range = [first, value])}
  />
</span>

<style>
  span {
    display: flex;
    align-items: center;
    gap: 0.4rem;
  }
  input {
    width: 3.8rem;
  }
</style>
