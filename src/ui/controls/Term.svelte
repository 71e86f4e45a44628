<script lang="ts">
  import type { TermName } from '../glossary';

  /** `text` stands in for the name, such as its plural. */
  const { name, text = name }: { name: TermName; text?: string } = $props();
  const id = $props.id();
  let place = $state.raw<{ left: number; top: number; isBelow: boolean }>();
  const WIDTH_REM = 19;

  function show({ currentTarget }: Event & { currentTarget: HTMLElement }) {
    const { left, top, bottom } = currentTarget.getBoundingClientRect();
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    const isBelow = top < 7 * rem;
    place = {
      left: Math.max(8, Math.min(left, innerWidth - WIDTH_REM * rem - 16)),
      top: isBelow ? bottom + 4 : top - 4,
      isBelow,
    };
  }
  const hide = () => (place = undefined);
</script>

<svelte:window onscroll={hide} />
<!-- A button element would not wrap with the punctuation after it. -->
<!-- prettier-ignore -->
<span class="term" role="button" tabindex="0" aria-describedby={id} onpointerenter={show} onfocus={show} onclick={show} onpointerleave={hide} onblur={hide} onkeydown={({ key }) => key === 'Escape' && hide()}>{text}</span><span
  {id}
  role="tooltip"
  hidden={!place}
  class={{ isAbove: !place?.isBelow }}
  style:left="{place?.left}px"
  style:top="{place?.top}px"
  style:max-width="{WIDTH_REM}rem"
>
  <!-- The first screen does without the glossary. -->
  {#if place}{#await import('../glossary') then { GLOSSARY }}{GLOSSARY[name]}{/await}{/if}
</span>

<style>
  .term {
    border-radius: 2px;
    text-decoration: underline dotted;
    text-underline-offset: 0.2em;
    cursor: help;
  }
  [role='tooltip'] {
    position: fixed;
    z-index: 9;
    padding: 0.45rem 0.7rem;
    border-radius: 0.5rem;
    background: var(--ink);
    box-shadow: var(--lift);
    color: var(--card);
    font-size: 0.9rem;
    font-weight: 400;
    pointer-events: none;
  }
  .isAbove {
    translate: 0 -100%;
  }
</style>
