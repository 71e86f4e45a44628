<script lang="ts">
  /** `noun` completes "Shortest" and "Longest". */
  let { noun, most, range = $bindable() }: { noun: string; most: number; range: [number, number] } = $props();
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
    max={most}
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
    width: 4.3rem;
  }
</style>
