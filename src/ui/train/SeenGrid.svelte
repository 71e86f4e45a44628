<script lang="ts">
  import { lengthAxis } from '../../figures/length-axis';
  import { cellKey } from '../../tasks/grid';
  import type { TaskSettings } from '../../tasks/settings';
  import { recipeCells, trainedCells } from '../../training/recipe';

  interface Props {
    /** The last valid one, so that the grid holds still while a number is typed. */
    recipe: TaskSettings;
    isLocked: boolean;
    onchoose: (seen: [number, number]) => void;
  }
  const { recipe, isLocked, onchoose }: Props = $props();
  const cells = $derived(recipeCells(recipe));
  const seen = $derived(new Set(trainedCells(recipe).map(cellKey)));
  const { lengths } = $derived(lengthAxis(cells.map(({ length }) => length)));
  const types = $derived([...new Set(cells.map(({ type }) => type))]);
  let anchor: number | undefined;

  function drag(event: PointerEvent & { currentTarget: HTMLElement }) {
    if (isLocked || (event.type === 'pointermove' && anchor === undefined)) return;
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const column = Math.floor(((event.clientX - left) / width) * lengths.length);
    const length = lengths[Math.min(lengths.length - 1, Math.max(0, column))];
    event.currentTarget.setPointerCapture(event.pointerId);
    anchor ??= length;
    onchoose([Math.min(anchor, length), Math.max(anchor, length)]);
  }
</script>

<!-- For the keyboard, the custom regime has number fields. -->
<div
  class={['grid', { isLocked }]}
  role="img"
  aria-label="Grid of trained and unseen cells"
  style:grid-template-columns="repeat({lengths.length}, minmax(0, 1fr))"
  onpointerdown={drag}
  onpointermove={drag}
  onlostpointercapture={() => (anchor = undefined)}
>
  {#each cells as cell (cellKey(cell))}
    <i
      class={{ seen: seen.has(cellKey(cell)) }}
      style:grid-area="{types.indexOf(cell.type) + 1} / {lengths.indexOf(cell.length) + 1}"
    ></i>
  {/each}
  {#each lengths as length (length)}
    <span style:grid-row={types.length + 1}>{lengths.length <= 16 || length % 5 === 0 ? length : ''}</span>
  {/each}
</div>

<style>
  .grid {
    display: grid;
    gap: 2px;
    cursor: ew-resize;
    touch-action: pan-y;
    user-select: none;
  }
  .isLocked {
    cursor: default;
  }
  i {
    height: 0.85rem;
    border-radius: 2px;
    background: var(--line);
  }
  .seen {
    background: var(--accent);
  }
  span {
    color: var(--muted);
    font-size: 0.75rem;
    text-align: center;
  }
</style>
