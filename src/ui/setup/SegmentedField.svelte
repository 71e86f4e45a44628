<script lang="ts" generics="T extends string | number | boolean">
  import Segmented from '../controls/Segmented.svelte';
  import Field from './Field.svelte';

  interface Props {
    label: string;
    hint?: string;
    options: readonly (readonly [T, string])[];
    value: T | undefined;
  }
  let { label, hint, options, value = $bindable() }: Props = $props();
</script>

<Field {label} {hint} group><Segmented {label} {options} bind:value /></Field>
