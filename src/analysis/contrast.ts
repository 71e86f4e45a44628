import { groupBy } from '../stats/series';
import { byOrder, type Result } from '../experiments/results';

/** The shortest problem that shows what the task is. */
const PLAIN_LENGTH = 2;

/**
 * A right answer and a wrong one that are typical of the run, and of one type where it has both. The wrong one is from
 * the nearest length at which most are wrong.
 */
export function contrastIn(results: readonly Result[]): { right?: Result; wrong?: Result } {
  const sorted = results.toSorted(byOrder);
  const oftenRight = new Set(
    [...groupBy(sorted, ({ length }) => length)].flatMap(([length, atLength]) =>
      4 * atLength.filter(({ correct }) => correct).length > atLength.length ? [length] : [],
    ),
  );
  const best = (isRight: boolean, cost: (result: Result) => number) => {
    const oddness = (result: Result) => 1e9 * Number(oftenRight.has(result.length) !== isRight) + cost(result);
    return sorted
      .filter(({ correct }) => correct === isRight)
      .sort((a, b) => oddness(a) - oddness(b))
      .at(0);
  };
  const right = best(
    true,
    ({ length, prompt }) => 1e3 * Math.abs(length - PLAIN_LENGTH) + Math.min(999, prompt.length / 10),
  );
  const wrong = best(
    false,
    ({ length, type }) => 2 * Math.abs(length - (right?.length ?? 0)) + Number(type !== right?.type),
  );
  return { right, wrong };
}
