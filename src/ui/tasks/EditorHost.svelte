<script lang="ts">
  import { taskShelf } from './task-shelf.svelte';
</script>

{#if taskShelf.editing}
  {const { editing } = taskShelf}
  {#await import('./TaskEditor.svelte') then { default: TaskEditor }}<TaskEditor {editing} />{/await}
{/if}
