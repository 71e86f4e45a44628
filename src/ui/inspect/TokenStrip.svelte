<script lang="ts">
  import { formatPercent, visibleToken } from '../../text/units';

  interface Props {
    pieces: string[];
    /** Where the answer starts. */
    promptTokens: number;
    /** Of attention, by position. */
    shares: number[];
    position: number;
    firstWrong?: number;
  }
  let { pieces, promptTokens, shares, firstWrong, position = $bindable() }: Props = $props();
  const id = $props.id();
  // The first token often takes most, which would leave the others too pale to tell apart.
  const most = $derived(Math.max(1e-6, ...shares.slice(1)));

  function onkeydown(event: KeyboardEvent) {
    const moves: Partial<Record<string, number>> = {
      ArrowLeft: position - 1,
      ArrowRight: position + 1,
      Home: 0,
      End: pieces.length - 1,
    };
    const next = moves[event.key];
    if (next === undefined) return;
    event.preventDefault();
    position = Math.max(0, Math.min(pieces.length - 1, next));
  }

  function reveal(token: HTMLElement) {
    const strip = token.parentElement;
    const top = token.offsetTop - (strip?.scrollTop ?? 0);
    if (strip && (top < 0 || top > strip.clientHeight - token.offsetHeight))
      strip.scrollTop = token.offsetTop - strip.clientHeight / 2;
  }
</script>

<div
  role="listbox"
  aria-label="Tokens"
  aria-orientation="horizontal"
  aria-activedescendant="{id}-{position}"
  tabindex="0"
  {onkeydown}
>
  {#each pieces as piece, index (index)}
    <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus -->
    <span
      id="{id}-{index}"
      role="option"
      aria-selected={index === position}
      class={{ isAnswer: index >= promptTokens, isWrong: index === firstWrong }}
      title={index < shares.length ? `${formatPercent(shares[index])} of the attention` : undefined}
      style:--share={Math.min(1, (shares[index] ?? 0) / most)}
      onclick={() => (position = index)}
      {@attach index === position && reveal}
    >
      {visibleToken(piece)}
    </span>
  {/each}
</div>

<style>
  div {
    position: relative;
    display: flex;
    flex-wrap: wrap;
    gap: 3px 2px;
    max-height: 20rem;
    margin: 0.4rem 0;
    padding: 3px;
    overflow-y: auto;
    border-radius: 0.4rem;
  }
  span {
    padding: 0.15rem 0.35rem;
    border-bottom: 2px solid transparent;
    border-radius: 4px;
    background: color-mix(in srgb, var(--doubt-colour) calc(100% * var(--share)), var(--page));
    overflow-wrap: anywhere;
    cursor: pointer;
  }
  .isAnswer {
    border-color: var(--accent);
    border-radius: 4px 4px 0 0;
    font-weight: 600;
  }
  .isWrong {
    border-bottom: 2px solid var(--wrong);
    color: var(--wrong);
  }
  [aria-selected='true'] {
    outline: 2px solid var(--ink);
  }
</style>
