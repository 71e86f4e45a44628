<script lang="ts">
  import Term from '../controls/Term.svelte';
  import { GLOSSARY, type TermName } from '../glossary';

  /** In it, [[probe]] and [[probe|probes]] are terms of the glossary. All else is plain text. */
  const { text }: { text: string } = $props();
  const parts = $derived(
    text.split(/\[\[(.+?)\]\]/).map((part, index) => {
      const [name, shown = name] = index % 2 === 1 ? part.split('|') : [part];
      return { shown, name: index % 2 === 1 && Object.hasOwn(GLOSSARY, name) ? (name as TermName) : undefined };
    }),
  );
</script>

{#each parts as { name, shown }, index (index)}{#if name}<Term {name} text={shown} />{:else}{shown}{/if}{/each}
