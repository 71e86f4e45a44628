import type { Scope } from '../../jobs/lab/divisions';
import type { LabResult } from '../../jobs/lab/examination';
import { groupBy } from '../../stats/series';

const FIRST_PAGE = 5;
const PAGE = 20;

/** Which of a run's items are listed. Each scope has its own. */
export class ItemList {
  kind = $state<'all' | 'right' | 'wrong'>('all');
  /** A row and a column of the accuracy heatmap. */
  cell = $state.raw<[number, number]>();
  private limit = $state(FIRST_PAGE);
  private readonly axes;

  readonly inCell = $derived.by(() => {
    const { axes, cell, scope } = this;
    const isInCell = (result: LabResult) =>
      !cell || (axes.rows.partOf(result) === cell[0] && axes.columns.partOf(result) === cell[1]);
    return this.results().filter((result) => scope.has(result) && isInCell(result));
  });

  /** The sets take turns. */
  private readonly matching = $derived.by(() => {
    const ofKind = this.inCell.filter(({ correct }) => this.kind === 'all' || correct === (this.kind === 'right'));
    return [...groupBy(ofKind, ({ set }) => set).values()]
      .flatMap((ofSet) => ofSet.map((result, turn) => ({ result, turn })))
      .sort((a, b) => a.turn - b.turn)
      .map(({ result }) => result);
  });

  readonly shown = $derived(this.matching.slice(0, this.limit));

  constructor(
    private readonly scope: Scope,
    private readonly results: () => readonly LabResult[],
  ) {
    this.axes = scope.grid();
  }

  get title(): string {
    const { axes, cell } = this;
    return cell ? `${axes.rows.names[cell[0]]}, ${axes.columns.names[cell[1]]}` : this.scope.name;
  }

  get hasMore(): boolean {
    return this.matching.length > this.limit;
  }

  showMore(): void {
    this.limit += PAGE;
  }
}
