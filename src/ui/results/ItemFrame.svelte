<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Outcome } from '../../experiments/results';

  interface Props {
    result: Pick<Outcome, 'correct' | 'cutOff' | 'prompt' | 'promptTokens'>;
    /** Stands under the verdict. */
    about: Snippet;
    /** Terms and their descriptions. */
    children: Snippet;
    /** Stands under them. */
    more?: Snippet;
  }
  const { result, about, children, more }: Props = $props();
  let open = $state(false);
</script>

<li>
  <div class="verdict">
    <b class={result.correct ? 'right' : 'wrong'}>{result.correct ? '✓ Right' : '✗ Wrong'}</b>
    {@render about()}
    {#if result.cutOff}<span class="label">cut off by the token limit</span>{/if}
  </div>
  <div>
    <dl>{@render children()}</dl>
    {@render more?.()}
    <details bind:open>
      <summary class="note">Full prompt{result.promptTokens ? `, ${result.promptTokens} tokens` : ''}</summary>
      {#if open}<p class="prompt">{result.prompt}</p>{/if}
    </details>
  </div>
</li>

<style>
  li {
    display: grid;
    grid-template-columns: 10.5rem minmax(0, 1fr);
    gap: 0.5rem 1rem;
    padding: 0.8rem 0;
    border-top: 1px solid var(--line);
  }

  .verdict {
    display: flex;
    flex-direction: column;
    align-items: start;
    gap: 0.2rem;
  }
  .verdict :global(.label) {
    padding: 0 0.45rem;
    border-radius: 5px;
    background: var(--wrong-wash);
    color: var(--wrong);
    font-size: 0.82rem;
  }
  .verdict :global(button) {
    padding: 0.05rem 0.5rem;
    font-size: 0.86rem;
  }
  dl {
    display: grid;
    grid-template-columns: 7.5rem minmax(0, 1fr);
    gap: 0.1rem 0.5rem;
  }
  dl > :global(:where(dt)) {
    color: var(--muted);
  }
  dl > :global(dd),
  .prompt {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  @container (width < 44rem) {
    li {
      grid-template-columns: minmax(0, 1fr);
    }
    .verdict {
      flex-flow: row wrap;
      align-items: center;
      gap: 0.2rem 0.6rem;
    }
    dl {
      grid-template-columns: 6.4rem minmax(0, 1fr);
    }
  }
  details {
    margin-top: 0.25rem;
  }
  .prompt {
    margin-top: 0.4rem;
    padding: 0.7rem;
    border-radius: 8px;
    background: var(--page);
    font-size: 0.9rem;
  }
</style>
