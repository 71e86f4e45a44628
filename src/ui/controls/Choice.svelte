<script lang="ts" generics="T extends string | number">
  interface Props {
    label: string;
    /** Each value with its caption. */
    options: readonly (readonly [T, string])[];
    value: T;
  }
  let { label, options, value = $bindable() }: Props = $props();
</script>

<label>
  <span class="note">{label}</span>
  <select aria-label={label} bind:value>
    {#each options as [option, caption] (option)}<option value={option}>{caption}</option>{/each}
  </select>
</label>

<style>
  label {
    display: inline-flex;
    align-items: center;
    gap: 0.35rem;
    min-width: 0;
  }
  select {
    max-width: 14rem;
    padding: 0.2rem 0.3rem;
  }
</style>
