<script lang="ts" generics="T extends string | number | boolean">
  interface Props {
    label: string;
    /** Each value with its caption. */
    options: readonly (readonly [T, string])[];
    value: T | undefined;
  }
  let { label, options, value = $bindable() }: Props = $props();
  const name = $props.id();
</script>

<div role="radiogroup" aria-label={label}>
  {#each options as [option, caption] (option)}
    <label>
      <input type="radio" {name} checked={value === option} onchange={() => (value = option)} />
      {caption}
    </label>
  {/each}
</div>

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    padding: 2px;
    border-radius: 8px;
    background: var(--well);
  }
  label {
    position: relative;
    flex: auto;
    padding: 0.25rem 0.5rem;
    border-radius: 6px;
    color: var(--muted);
    text-align: center;
    white-space: nowrap;
  }
  label:has(:checked) {
    background: var(--card);
    box-shadow: 0 0 0 1px var(--edge);
    color: var(--ink);
  }
  label:has(:focus-visible) {
    outline: 2px solid var(--accent);
  }
  input {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    margin: 0;
    appearance: none;
    outline: none;
    cursor: pointer;
  }
</style>
