import { breakingLength } from '../../stats/breaking-length';
import { Crossing, roundSize, tellingLengths, type Candidate } from '../../stats/crossing';
import { groupBy, rangeOf, sum } from '../../stats/series';
import { cellKey } from '../../tasks/grid';
import { TASKS, type AnyItem, type TaskName } from '../../tasks/registry';
import { byOrder, type Result } from '../../experiments/results';
import { experimentCells, type Experiment } from '../../experiments/experiment';
import { filledCells } from '../../experiments/spec';
import { pointsOf } from '../breaking-lengths';

export type CheckupResult = Result & { task: TaskName };

/** With fewer answers, failing to beat chance says little. Every task gets this many first. */
export const FEW_ITEMS = 20;
/** More would narrow an interval past any use. */
const ENOUGH_ITEMS = 1000;
/** A cell is taken to have no more questions after this many repeats. */
const MOST_REPEATS = 40;
/** In characters: what any item costs, and what an answer's cost beside a question's. */
const COST = { anItem: 25, answer: 2 };
/** Even a settled task keeps a share of the time. */
const LEAST_URGENCY = 0.04;
/** One that has no verdict yet keeps more. */
const UNCLEAR_URGENCY = 0.2;
/** Above any other urgency. */
const FIRST = 100;

export const resultsOf = ({ task }: Experiment, results: readonly CheckupResult[]) =>
  results.filter((result) => result.task === task).sort(byOrder);

export const questionOf = ({ task }: Experiment, item: AnyItem) =>
  (TASKS[task].context?.(item) ?? '') + TASKS[task].question(item);

export function crossingOf(experiment: Experiment, results: readonly Result[]): Crossing {
  const { low, high } = rangeOf(experimentCells(experiment).map(({ length }) => length));
  // A question with one possible answer tells nothing.
  return new Crossing(
    [low, high],
    pointsOf(experiment.task, results).filter(({ chance = 0 }) => chance < 1),
  );
}

/** Chooses one task's items. No question is asked twice, since a greedy answer would be the same. */
export class Search {
  private readonly task;
  private readonly source;
  private readonly cells;
  private readonly candidates: Map<number, Required<Candidate>>;
  /** The lengths that still have questions, and fit the model. */
  private readonly open: Set<number>;
  private readonly nextIndex = new Map<string, number>();
  private readonly asked: Set<string>;
  /** By type. All items have the same examples, so that a round reads them once. */
  private readonly firsts;
  /** Of an earlier checkup, in the order in which it asked them. */
  private waiting: AnyItem[];
  private results: readonly Result[];
  private isUnclear = false;
  private crossing: Crossing;

  constructor(
    readonly experiment: Experiment,
    earlier: readonly CheckupResult[],
    first: readonly AnyItem[] = [],
  ) {
    const task = (this.task = TASKS[experiment.task]);
    this.source = task.testItems(experiment);
    const cells = filledCells({ experiment });
    this.cells = groupBy(cells, ({ length }) => length);
    this.firsts = new Map(
      [...groupBy(cells, ({ type }) => type)].map(([type, [cell]]) => [type, this.source.item(cell, 0)]),
    );
    this.candidates = new Map(
      [...this.cells]
        .sort(([a], [b]) => a - b)
        .map(([length, [cell]]) => {
          const item = this.source.item(cell, 0);
          const read = this.textOf(item).length / (task.itemsToAContext?.(cell) ?? 1);
          const cost = COST.anItem + read + COST.answer * task.gold(item).length;
          return [length, { length, chance: task.guessingChance(item, experiment) ?? 0, cost }];
        }),
    );
    this.results = resultsOf(experiment, earlier);
    this.asked = new Set(this.results.map((result) => this.textOf(result)));
    this.crossing = crossingOf(experiment, this.results);
    this.open = new Set(this.candidates.keys());
    const planned = new Set(cells.map(cellKey));
    this.waiting = first.filter((item) => planned.has(cellKey(item)) && !this.asked.has(this.textOf(item)));
    for (const item of this.waiting) this.asked.add(this.textOf(item));
  }

  /** The most urgent task gets the next round. Zero once it has nothing left to ask. */
  get urgency(): number {
    // The tasks share the time as they did in the earlier checkup.
    if (this.waiting.length > 0) return FIRST + this.waiting.length / (this.waiting.length + this.results.length);
    if (this.open.size === 0 || this.results.length >= ENOUGH_ITEMS) return 0;
    if (this.results.length < FEW_ITEMS) return FEW_ITEMS / (this.results.length + 1);
    const spent = sum(this.results.map(({ length }) => this.candidates.get(length)?.cost ?? 0));
    return (Math.sqrt(this.crossing.posteriorVariance) + (this.isUnclear ? UNCLEAR_URGENCY : LEAST_URGENCY)) / spent;
  }

  learn(all: readonly CheckupResult[]): void {
    this.results = resultsOf(this.experiment, all);
    this.crossing = crossingOf(this.experiment, this.results);
    this.isUnclear =
      this.results.length > 0 && breakingLength(pointsOf(this.experiment.task, this.results)).verdict === 'unclear';
  }

  leaveOutFrom(tooLong: number): void {
    for (const length of this.open) if (length >= tooLong) this.open.delete(length);
    this.waiting = this.waiting.filter(({ length }) => length < tooLong);
  }

  /** Shortest first. */
  round(): AnyItem[] {
    if (this.waiting.length > 0) return this.waiting.splice(0, roundSize(this.results.length));
    const candidates = [...this.candidates.values()].filter(({ length }) => this.open.has(length));
    return tellingLengths(this.crossing, candidates, roundSize(this.results.length)).flatMap(
      (length) => this.next(length) ?? [],
    );
  }

  /** The types take turns. */
  private next(length: number): AnyItem | undefined {
    const indexIn = (cell: { type: number; length: number }) => this.nextIndex.get(cellKey(cell)) ?? 0;
    // Those of a run that goes on are passed over first.
    const known = this.results.filter((result) => result.length === length).length;
    for (let repeats = 0; repeats < MOST_REPEATS + known; repeats++) {
      const stocked = this.cells.get(length)?.filter((candidate) => indexIn(candidate) < candidate.available);
      const cell = stocked?.sort((a, b) => indexIn(a) - indexIn(b)).at(0);
      if (!cell) break;
      // Lengths count as independent evidence, so none may share another's haystacks.
      const item = this.source.item(cell, indexIn(cell) + (this.task.isInTokens ? 1000 * length : 0));
      this.nextIndex.set(cellKey(cell), indexIn(cell) + 1);
      const text = this.textOf(item);
      const first = this.firsts.get(cell.type);
      if (this.asked.has(text)) continue;
      this.asked.add(text);
      const shared = this.task.sharedStart(item, this.experiment) === cell.type ? first?.study : undefined;
      const givesAway = shared?.some((example) => 'question' in example && example.question === text);
      return shared && !givesAway ? ({ ...item, study: shared } as AnyItem) : item;
    }
    this.open.delete(length);
    return undefined;
  }

  private textOf(item: AnyItem): string {
    return questionOf(this.experiment, item);
  }
}
