<script lang="ts">
  import type { Snippet } from 'svelte';
  import { appearance } from './appearance.svelte';
  import { isShortcut } from './keys';
  import Masthead from './Masthead.svelte';
  import { addressOf, viewBeside, type View } from './views';

  interface Props {
    view: View;
    /** Locks the settings. */
    isBusy?: boolean;
    /** Stands above the settings, and is never locked. */
    lead?: Snippet;
    settings?: Snippet;
    /** What the settings are called on a phone, where they fold away. */
    fold?: string;
    controls?: Snippet;
    /** What a presenter's next and previous keys do. By default they change the view. */
    onturn?: (step: 1 | -1) => void;
    children: Snippet;
  }
  const {
    view,
    isBusy = false,
    lead,
    settings,
    fold = 'Settings',
    controls,
    onturn = turnView,
    children,
  }: Props = $props();
  const TURNS: Partial<Record<string, 1 | -1>> = { ArrowRight: 1, PageDown: 1, n: 1, ArrowLeft: -1, PageUp: -1 };
  let main: HTMLElement;
  let isUnfolded = $state(false);

  function turnView(step: number) {
    location.hash = addressOf(viewBeside(view, step));
  }

  function present(isOn: boolean) {
    appearance.isPresenting = isOn;
    // Space would otherwise press this button again.
    main.focus({ preventScroll: true });
  }

  function onkeydown(event: KeyboardEvent) {
    if (!appearance.isPresenting || !isShortcut(event)) return;
    const step = TURNS[event.key];
    if (event.key === 'Escape') present(false);
    else if (step) {
      event.preventDefault();
      onturn(step);
    }
  }
</script>

<svelte:window {onkeydown} />

<div class={['page', { isPresenting: appearance.isPresenting }]}>
  <button class="skip" onclick={() => main.focus()}>Skip to the results</button>
  <aside aria-label="Setup">
    <div class="settings">
      <Masthead {view} onpresent={present} />
      {#if !appearance.isPresenting}{@render lead?.()}{/if}
      {#if settings}
        <button class="unfold" aria-expanded={isUnfolded} onclick={() => (isUnfolded = !isUnfolded)}>
          {fold}
        </button>
        <fieldset class={{ isUnfolded }} disabled={isBusy} aria-label="Settings">{@render settings()}</fieldset>
      {/if}
    </div>
    <p class="keys note"><kbd>Space</kbd> run, pause <kbd>→</kbd> next <kbd>Esc</kbd> leave</p>
    {@render controls?.()}
  </aside>
  <main tabindex="-1" bind:this={main}>{@render children()}</main>
</div>

<style>
  .page {
    display: grid;
    grid-template-columns: 21.5rem minmax(0, 1fr);
    align-content: start;
    min-height: 100vh;
  }
  .skip:not(:focus) {
    clip-path: inset(50%);
  }
  .skip {
    position: fixed;
    top: 0.4rem;
    left: 0.4rem;
    z-index: 9;
  }
  aside {
    display: flex;
    flex-direction: column;
    border-right: 1px solid var(--line);
    background: var(--card);
  }
  .settings {
    padding: 1.15rem 1.25rem 0;
    overflow-y: auto;
  }
  fieldset {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.85rem;
    min-width: 0;
    margin: 0.9rem 0 0;
    padding: 0;
    border: 0;
  }
  fieldset:disabled :global(:is(input, select, textarea, [role='radiogroup'])) {
    opacity: 0.6;
  }
  fieldset :global(.pair) {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 0.6rem;
  }
  .unfold,
  .keys {
    display: none;
  }
  main {
    container-type: inline-size;
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 0.7rem;
    padding: 0.7rem 1rem 2rem;
    outline: none;
  }
  @media (width >= 800px) {
    aside {
      position: sticky;
      top: 0;
      z-index: 2;
      height: 100vh;
    }
  }
  @media (width < 800px) {
    .page {
      grid-template-columns: minmax(0, 1fr);
    }
    aside {
      border-right: 0;
      border-bottom: 1px solid var(--line);
    }
    .settings {
      padding: 0.75rem;
    }
    .unfold {
      display: block;
      width: 100%;
      margin-top: 0.75rem;
    }
    .unfold::after {
      content: ' ▾' / '';
    }
    fieldset:not(.isUnfolded) {
      display: none;
    }
    main {
      padding: 0.75rem;
    }
  }

  /* The column becomes one bar over the figures. */
  .isPresenting {
    grid-template-columns: minmax(0, 1fr);
    & aside {
      flex-flow: row wrap;
      align-items: center;
      gap: 0 1rem;
      height: auto;
      padding: 0.3rem 1.25rem;
      border-right: 0;
      border-bottom: 1px solid var(--line);
    }
    & .settings {
      flex: auto;
      padding: 0;
    }
    & fieldset,
    & .unfold {
      display: none;
    }
    & .keys {
      display: block;
    }
    & main {
      --bar: 3rem;
      gap: 0.6rem;
      padding-top: 0.6rem;
    }
  }
  kbd {
    margin-left: 0.5rem;
    padding: 0 0.35rem;
    border: 1px solid var(--edge);
    border-radius: 0.3rem;
    font: inherit;
  }
</style>
