<script lang="ts">
  import type { Snippet } from 'svelte';
  import { appearance } from '../appearance.svelte';
  import { isShortcut } from '../keys';
  import type { Action, modelCost } from './model-controls';

  interface Props {
    /** One button throughout, so that it keeps the keyboard's focus. Without `act` it is disabled. */
    action: Action;
    stop?: Action;
    problem?: string;
    note?: string;
    /** What it takes to get the model, which follows the note. */
    cost?: ReturnType<typeof modelCost>;
    /** Among the cards, and not in the side column. */
    isInline?: boolean;
    /** Further notes. */
    children?: Snippet;
  }
  const { action, stop, problem, note = '', cost, isInline = false, children }: Props = $props();
  const line = $derived(`${note} ${cost?.text ?? ''}`.trim());

  /** A double click would otherwise pause what its first click started. */
  const once =
    ({ act }: Action) =>
    ({ detail }: MouseEvent) =>
      detail < 2 && act?.();

  function onkeydown(event: KeyboardEvent) {
    if (!appearance.isPresenting || event.key !== ' ' || !isShortcut(event)) return;
    event.preventDefault();
    action.act?.();
  }
</script>

<svelte:window {onkeydown} />

<div class={['controls', { isInline, isPresenting: appearance.isPresenting }]}>
  {#if problem}<p class="problem" role="alert">{problem}</p>{/if}
  <div class="buttons">
    <button class="primary" disabled={!action.act} onclick={once(action)}>{action.caption}</button>
    {#if stop}<button onclick={once(stop)}>{stop.caption}</button>{/if}
  </div>
  {#if line && (!appearance.isPresenting || cost?.isDownload)}<p class="note">{line}</p>{/if}
  {#if !appearance.isPresenting}{@render children?.()}{/if}
</div>

<style>
  .controls {
    position: sticky;
    bottom: 0;
    display: grid;
    gap: 0.45rem;
    padding: 0.85rem 1.25rem;
    border-top: 1px solid var(--line);
    background: var(--card);
  }
  .buttons {
    display: flex;
    gap: 0.5rem;
  }
  button {
    padding: 0.6rem 1.1rem;
  }
  .primary {
    flex: 1;
  }
  @media (width < 800px) {
    .controls {
      padding: 0 0.75rem 0.75rem;
      border: 0;
    }
  }
  .isInline {
    position: static;
    padding: 0;
    border: 0;
    background: none;
  }
  .isPresenting {
    min-width: 11rem;
    padding: 0;
    border: 0;
    & button {
      padding-block: 0.3rem;
    }
  }
</style>
