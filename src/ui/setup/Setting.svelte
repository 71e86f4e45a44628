<script lang="ts" generics="Value">
  import type * as z from 'zod';
  import { kindOfSetting } from '../../text/setting-kinds';
  import { aboutSetting } from '../../text/settings';
  import Field from './Field.svelte';
  import SegmentedField from './SegmentedField.svelte';

  /** The plain field of a declared setting. `label` and `hint` take the place of its own. */
  interface Props {
    schema: z.ZodType;
    value: Value;
    label?: string;
    hint?: string;
    /** A choice is then a list, however few its values. */
    isList?: boolean;
  }

  let { schema, value = $bindable(), isList = false, ...given }: Props = $props();

  const MOST_SEGMENTS = 3;
  const about = $derived(aboutSetting(schema));
  const label = $derived(given.label ?? about?.label ?? '');
  const hint = $derived(given.hint ?? about?.hint);
  const input = $derived(kindOfSetting(schema));
  /** It is then absent unless it is used. */
  const isOptional = $derived(schema.def.type === 'optional');
  const set = (entered: unknown) => (value = entered as Value);
</script>

{#if input.kind === 'switch'}
  <div class="switch">
    <label>
      <input
        type="checkbox"
        bind:checked={() => value === true, (isOn) => set(isOn || (isOptional ? undefined : false))}
      />
      {label}
    </label>
    {#if hint}<p class="note">{hint}</p>{/if}
  </div>
{:else if input.kind === 'choice'}
  {const options = $derived(
    input.values.map((choice) => [choice, about?.captions?.[choice] ?? String(choice)] as const),
  )}
  {const get = () => (value ?? options[0][0]) as string | number}
  {#if isList || options.length > MOST_SEGMENTS}
    <Field {label} {hint}>
      <select bind:value={get, set}>
        {#each options as [choice, caption] (choice)}<option value={choice}>{caption}</option>{/each}
      </select>
    </Field>
  {:else}
    <SegmentedField {label} {hint} {options} bind:value={get, set} />
  {/if}
{:else if input.kind === 'number'}
  {const { min, max, isWhole, word } = $derived(input)}
  <Field {label} {hint}>
    <input
      type="number"
      {min}
      {max}
      step={isWhole ? 1 : 'any'}
      placeholder={word ?? (isOptional ? 'none' : undefined)}
      bind:value={
        () => (value === word ? null : value), (number) => set(number ?? word ?? (isOptional ? undefined : null))
      }
    />
  </Field>
{:else}
  <Field {label} {hint}><textarea rows="8" spellcheck="false" bind:value></textarea></Field>
{/if}

<style>
  .switch {
    align-self: end;
  }
  textarea {
    font-size: 0.86rem;
    resize: vertical;
  }
</style>
