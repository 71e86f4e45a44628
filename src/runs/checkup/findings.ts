import { beatsChance } from '../../stats/breaking-length';
import { ALPHA, signTest } from '../../stats/significance';
import { TASKS, type TaskName } from '../../tasks/registry';
import type { Experiment } from '../grid/schema';
import { tallyLengths } from '../grid/tally';
import type { CheckupHead } from './checkup';
import { crossingOf, FEW_ITEMS, pointsOf, resultsOf, type CheckupResult } from './search';

export interface Examined {
  head: Pick<CheckupHead, 'experiments' | 'tooLong'>;
  results: readonly CheckupResult[];
}

export interface Finding {
  task: TaskName;
  title: string;
  /** The names of those asked. */
  types: string[];
  n: number;
  correct: number;
  /** "weak" is above chance, and under halfway from the start. */
  verdict: 'breaks' | 'holds' | 'weak' | 'chance' | 'unclear';
  sentence: string;
  /** The breaking length and its 95% interval. Each is null outside the lengths asked. */
  length: number | null;
  low: number | null;
  high: number | null;
  lengths: { length: number; n: number; correct: number; chance?: number; low: number; high: number }[];
  failure?: { length: number; context?: string; question: string; answer: string; response: string };
}

export function findingOf(experiment: Experiment, results: readonly CheckupResult[], tooLong?: number): Finding {
  const task = TASKS[experiment.task];
  const points = pointsOf(experiment, results);
  const crossing = crossingOf(experiment, results);
  const [first, last] = [crossing.range[0], points.at(-1)?.length ?? 0];
  const [low, middle, high] = crossing.estimate;
  const isUnclear = results.length < FEW_ITEMS;
  const verdict = !beatsChance(points.filter(({ chance = 0 }) => chance < 1))
    ? isUnclear
      ? 'unclear'
      : 'chance'
    : middle < first
      ? 'weak'
      : middle > last
        ? 'holds'
        : 'breaks';
  const within = (length: number) => (verdict !== 'unclear' && length >= first && length <= last ? length : null);
  const end = (length: number) =>
    length < first ? `under ${first}` : length > last ? `past ${last}` : length.toFixed(1);
  const sentence = {
    breaks: `Breaks at length ${end(middle)} (${end(low)} to ${end(high)}).`,
    holds: `Holds as far as tested, to length ${last}${low < last ? `, though it may break from ${end(low)} on` : ''}.`,
    weak: `Above chance, but under halfway from the start${high > first ? `, or from length ${end(high)} at most` : ''}.`,
    chance: 'At chance from the start.',
    unclear: results.length > 0 ? 'Too few answers to tell.' : 'Not asked.',
  }[verdict];
  const wrong = results
    .filter(({ correct }) => !correct)
    .sort((a, b) => Math.abs(a.length - middle) - Math.abs(b.length - middle))
    .at(0);
  return {
    task: experiment.task,
    title: task.title,
    types: experiment.types.map((type) => task.types[type - 1].name),
    n: results.length,
    correct: results.filter(({ correct }) => correct).length,
    verdict,
    sentence: [
      sentence,
      ...(tooLong === undefined ? [] : [`From length ${tooLong}, items do not fit the model’s context.`]),
      ...(experiment.layout === 'chat' ? ['It was asked in the chat layout.'] : []),
    ].join(' '),
    length: verdict === 'breaks' ? middle : null,
    low: within(low),
    high: within(high),
    lengths: tallyLengths(experiment.task, results).map(({ length, n, correct, chance, low, high }) => ({
      length,
      n,
      correct,
      chance,
      low,
      high,
    })),
    failure: wrong && {
      length: wrong.length,
      context: task.context?.(wrong),
      question: task.question(wrong),
      answer: task.gold(wrong),
      response: wrong.response,
    },
  };
}

export function findingsOf({ head, results }: Examined): Finding[] {
  return head.experiments.map((own) => findingOf(own, resultsOf(own, results), head.tooLong?.[own.task]));
}

export interface Change {
  task: TaskName;
  change: 'worse' | 'better' | 'none';
  a: Finding;
  b: Finding;
  /** The probability that B's breaking length is the shorter, and that it is the longer. */
  shorter: number;
  longer: number;
  /** On the questions that both asked: how many each got right, and the exact paired test. */
  paired: { n: number; a: number; b: number; p: number };
}

/** The tasks that both asked alike. Over them all, a false "worse" has a chance of about one in twenty. */
export function changesOf(a: Examined, b: Examined): Change[] {
  const wording = ({ task, types, prompt }: Experiment) => JSON.stringify([task, types, prompt]);
  const pairs = b.head.experiments.flatMap((later) =>
    a.head.experiments.filter((own) => wording(own) === wording(later)).map((own) => [own, later]),
  );
  if (pairs.length === 0) throw new Error('The two checkups asked no task alike.');
  if (pairs.some(([earlier, later]) => earlier.answerMode !== later.answerMode))
    throw new Error('Only one of the two checkups has free answers. Check the other model with free answers too.');
  // Each task has two tests.
  const level = ALPHA / pairs.length / 2;
  return pairs.map((experiments) => {
    const [{ task }] = experiments;
    const results = [a, b].map((side) => resultsOf(experiments[0], side.results));
    const [before, after] = experiments.map((own, side) => crossingOf(own, results[side]));
    const [shorter, longer] = [after.isShorterThan(before), before.isShorterThan(after)];
    const earlier = new Map(results[0].map(({ id, correct }) => [id, correct]));
    const shared = results[1].filter(({ id }) => earlier.has(id));
    const [gains, losses] = [true, false].map(
      (is) => shared.filter(({ id, correct }) => correct === is && earlier.get(id) !== is).length,
    );
    const right = shared.filter(({ correct }) => correct).length;
    const p = signTest(gains, losses);
    const isClear = (probability: number, lead: number) => probability > 1 - level || (lead > 0 && p / 2 < level);
    const [first, second] = [a, b].map(({ head }, side) =>
      findingOf(experiments[side], results[side], head.tooLong?.[task]),
    );
    return {
      task,
      change: isClear(shorter, losses - gains) ? 'worse' : isClear(longer, gains - losses) ? 'better' : 'none',
      a: first,
      b: second,
      shorter,
      longer,
      paired: { n: shared.length, a: right - gains + losses, b: right, p },
    };
  });
}
