<script lang="ts">
  import type { Snippet } from 'svelte';
  import { appearance } from './appearance.svelte';
  import { isShortcut } from './keys';
  import { addressOf, VIEWS, type View } from './views';

  interface Props {
    view: View;
    /** Locks the settings. */
    isBusy?: boolean;
    settings?: Snippet;
    /** What the settings are called on a phone, where they fold away. */
    fold?: string;
    controls?: Snippet;
    /** What a presenter's next and previous keys do. By default they change the view. */
    onturn?: (step: 1 | -1) => void;
    children: Snippet;
  }
  const { view, isBusy = false, settings, fold = 'Settings', controls, onturn = turnView, children }: Props = $props();
  const views = Object.keys(VIEWS) as View[];
  const TURNS: Partial<Record<string, 1 | -1>> = { ArrowRight: 1, PageDown: 1, n: 1, ArrowLeft: -1, PageUp: -1 };
  let main: HTMLElement;
  let isUnfolded = $state(false);

  function turnView(step: number) {
    location.hash = addressOf(views[(views.indexOf(view) + step + views.length) % views.length]);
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
      <header>
        <h1><img src="icon.svg" alt="" /> Lengthwise</h1>
        <div class="modes">
          <button
            class="quiet"
            aria-label="Dark theme"
            title="Light or dark"
            aria-pressed={appearance.isDark}
            onclick={() => appearance.switchTheme()}
          >
            <svg viewBox="0 0 16 16" aria-hidden="true">
              <circle cx="8" cy="8" r="6" /><path d="M8 2a6 6 0 0 1 0 12z" fill="currentColor" />
            </svg>
          </button>
          <button
            class="quiet"
            aria-label="Presenter mode"
            title="Presenter mode: large type, and keys"
            aria-pressed={appearance.isPresenting}
            onclick={() => present(!appearance.isPresenting)}
          >
            <svg viewBox="0 0 16 16" aria-hidden="true"><path d="M2 2.5h12v8H2zM8 10.5V12l-2.5 2M8 12l2.5 2" /></svg>
          </button>
        </div>
        <p class="note">Watch a language model fail as problems get longer, and see what its layers know.</p>
        <nav aria-label="Views">
          {#each views as name (name)}
            <a href={addressOf(name)} aria-current={name === view ? 'page' : undefined}>{VIEWS[name]}</a>
          {/each}
        </nav>
      </header>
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
    translate: 0 -200%;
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
  header {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
    gap: 0.2rem 0;
  }
  h1 {
    display: flex;
    align-items: center;
    gap: 0.5rem;
    font-size: 1.4rem;
    font-weight: 680;
    letter-spacing: -0.02em;
  }
  img {
    width: 1.55rem;
  }
  .modes {
    display: flex;
  }
  svg {
    display: block;
    width: 1.25rem;
    margin: 0.2rem 0;
    fill: none;
    stroke: currentColor;
    stroke-linejoin: round;
    stroke-width: 1.3;
  }
  header p,
  nav {
    width: 100%;
  }
  nav {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: 2px;
    margin-top: 0.5rem;
  }
  a {
    padding: 0.35rem 0.6rem;
    border-radius: 0.45rem;
    background: var(--page);
    color: var(--muted);
    font-weight: 560;
    text-align: center;
    text-decoration: none;
  }
  a:hover {
    color: var(--accent);
  }
  a[aria-current] {
    background: var(--accent-wash);
    box-shadow: inset 0 0 0 1px var(--accent);
    color: var(--accent);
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
    gap: 1rem;
    padding: 1rem 1.25rem 2rem;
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
    & header {
      justify-content: start;
      gap: 0 1rem;
    }
    & nav {
      display: flex;
      flex-wrap: wrap;
      width: auto;
      margin: 0;
    }
    & header p,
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
