<script lang="ts">
  import { aboutSetting, type About, type Shape } from '../../text/settings';
  import Setting from './Setting.svelte';

  /** A field for each setting that is declared in that group. */
  let {
    shape,
    group,
    draft = $bindable(),
  }: { shape: Shape; group: About['group']; draft: Record<string, unknown> } = $props();
  const names = $derived(Object.keys(shape).filter((name) => aboutSetting(shape[name])?.group === group));
</script>

{#each names as name (name)}<Setting schema={shape[name]} bind:value={draft[name]} />{/each}
