<script lang="ts">
  import { MARKS, proofGraph, type Mark, type Puzzle } from '../../figures/proof-graph';

  interface Props {
    puzzle: Puzzle;
    marks: ReadonlyMap<string, Mark>;
    /** Makes the premises choices. */
    onpick?: (premise: string) => void;
  }
  const { puzzle, marks, onpick }: Props = $props();
  const id = $props.id();
  const NARROW = 560;
  /** Its units in a rem. It may shrink a little to fit, and then scrolls. */
  const UNITS = { most: 12, least: 19 };
  let room = $state(0);

  // As plain text, these change less often than `marks` and `room`, and a layout is slow.
  const inventedLines = $derived([...marks.keys()].filter((premise) => marks.get(premise) === 'invented').join('\n'));
  const invented = $derived(inventedLines.split('\n').filter(Boolean));
  const direction = $derived(room > 0 && room < NARROW ? 'TB' : 'LR');
  const graph = $derived(proofGraph(puzzle, invented, direction));
  const shown = $derived((Object.keys(MARKS) as Mark[]).filter((mark) => [...marks.values()].includes(mark)));
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div class="scroll" role="group" aria-label="Graph of the terms" tabindex="0" bind:clientWidth={room}>
  <svg
    aria-hidden="true"
    viewBox="0 0 {graph.width} {graph.height}"
    style:max-width="{graph.width / UNITS.most}rem"
    style:min-width="{graph.width / UNITS.least}rem"
  >
    {#each graph.links as { premise, word, hasArrow, path, x, y, width, height }, index (premise)}
      {const mark = $derived(marks.get(premise))}
      <g class={['link', mark, { isChoice: onpick }]} role="presentation" onclick={() => onpick?.(premise)}>
        <marker
          id="{id}-{index}"
          viewBox="0 0 10 10"
          refX="9"
          refY="5"
          markerWidth="11"
          markerHeight="11"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 0 10 5 0 10z" />
        </marker>
        <path class="line" d={path} marker-end={hasArrow ? `url(#${id}-${index})` : undefined} />
        <rect x={x - width / 2} y={y - height / 2} {width} {height} rx="6" />
        <text {x} {y}>{mark ? `${MARKS[mark].sign} ` : ''}{word}</text>
      </g>
    {/each}
    {#each graph.terms as { name, isAsked, isInvented, x, y, width, height } (name)}
      <g class={['term', { isAsked, invented: isInvented }]}>
        <rect x={x - width / 2} y={y - height / 2} {width} {height} rx={height / 2} />
        <text {x} {y}>{name}</text>
      </g>
    {/each}
  </svg>
</div>
<ul aria-label="Premises">
  {#each [...new Set([...puzzle.knowledgeBase, ...invented])] as premise (premise)}
    {const mark = $derived(marks.get(premise))}
    <li class={mark}>
      {#if onpick}
        <label><input type="checkbox" checked={mark !== undefined} onchange={() => onpick(premise)} /> {premise}</label>
      {:else}
        {#if mark}<b role="img" aria-label="{MARKS[mark].name}:">{MARKS[mark].sign}</b>{/if}
        {premise}
      {/if}
    </li>
  {/each}
</ul>
<p class="note legend">
  {#each onpick ? [] : shown as mark (mark)}<b class={mark}>{MARKS[mark].sign} {MARKS[mark].name}</b>{/each}
  <span>An arrow runs from a premise’s first term to its second. The filled terms are the hypothesis’s.</span>
</p>

<style>
  .link,
  li {
    --mark: var(--muted);
    --wash: var(--page);
    --weight: 1.2;
  }
  :is(.gold, .found, .named, .missed, .needless, .invented) {
    --weight: 2.4;
  }
  .gold,
  .found {
    --mark: var(--right);
    --wash: var(--right-wash);
  }
  .named {
    --mark: var(--accent);
    --wash: var(--accent-wash);
  }
  .missed {
    --mark: var(--wrong);
    --wash: var(--wrong-wash);
    --dashes: 7 4;
  }
  .needless {
    --mark: light-dark(#7a5a00, #e8c55a);
    --wash: light-dark(#fbf3d5, #383016);
  }
  .invented {
    --mark: light-dark(#8f2a9e, #e7a1f5);
    --wash: light-dark(#f8eafb, #36203d);
    --dashes: 2 4;
  }
  svg {
    display: block;
    width: 100%;
    margin: 0.8rem auto;
    font-size: 12.5px;
  }
  text {
    fill: var(--mark, var(--ink));
    text-anchor: middle;
    dominant-baseline: central;
  }
  marker {
    fill: var(--mark);
  }
  .line {
    fill: none;
    stroke: var(--mark);
    stroke-dasharray: var(--dashes);
    stroke-width: var(--weight);
  }
  .link rect {
    fill: var(--wash);
  }
  .isChoice {
    cursor: pointer;
  }
  .isChoice:hover rect {
    stroke: var(--accent);
  }
  .term {
    font-size: 14px;
    font-weight: 600;
  }
  .term rect {
    fill: var(--card);
    stroke: var(--mark, var(--muted));
    stroke-dasharray: var(--dashes);
    stroke-width: 1.2;
  }
  .isAsked rect {
    fill: var(--accent);
    stroke: none;
  }
  .isAsked text {
    fill: var(--on-accent);
  }
  ul,
  .legend {
    display: flex;
    flex-wrap: wrap;
    gap: 0.35rem;
    margin: 0.5rem 0 0;
    padding: 0;
    list-style: none;
  }
  .legend {
    gap: 0 1rem;
  }
  li {
    padding: 0.25rem 0.65rem;
    border-radius: 0.5rem;
    background: var(--wash);
    overflow-wrap: anywhere;
  }
  li,
  b {
    color: var(--mark);
  }
  input {
    margin: 0 0.2rem 0 0;
  }
</style>
