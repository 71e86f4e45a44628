// Whether a later checkup, B, is worse than an earlier one, A. It passes only on evidence that it is not.
import { pairedInterval, wilsonInterval } from '../../stats/intervals';
import { mean, sum } from '../../stats/series';
import { ALPHA, signTest } from '../../stats/significance';
import { TASKS, type AnyItem, type TaskName } from '../../tasks/registry';
import { counted } from '../../text/units';
import type { Experiment } from '../../experiments/experiment';
import { findingOf, type CheckupAnswers, type Finding } from './findings';
import { crossingOf, FEW_ITEMS, questionOf, resultsOf, type CheckupResult } from './search';

export interface Change {
  task: TaskName;
  /** "none" rules out a large loss. "unclear" does not, and `reason` says why. */
  change: 'worse' | 'better' | 'none' | 'unclear';
  reason?: string;
  a: Finding;
  b: Finding;
  /** The probability that B's breaking length is the shorter, and that it is the longer. */
  shorter: number;
  longer: number;
  /** On the questions that both asked: how many each got right, and the exact paired test. */
  paired: { n: number; a: number; b: number; p: number };
}

/** A large loss is this many points, or this share of A's lead over chance, or of its breaking length. */
const LARGE = { points: 0.2, ofLead: 0.5, ofLength: 0.25 };

interface Pair {
  before: CheckupResult;
  after: CheckupResult;
}

const lossesIn = (pairs: Pair[]) => pairs.filter(({ before, after }) => before.correct && !after.correct).length;
const gainsIn = (pairs: Pair[]) => pairs.filter(({ before, after }) => !before.correct && after.correct).length;

/** By the upper end of the 95% interval of what B lost less what it gained. */
function rulesOutLoss(pairs: Pair[], { isAtChance }: Finding): boolean {
  const most = -pairedInterval(gainsIn(pairs), lossesIn(pairs), pairs.length).low;
  const lead = mean(pairs.map(({ before }) => Number(before.correct) - (before.chance ?? 0)));
  return most < (isAtChance ? LARGE.points : Math.min(LARGE.points, LARGE.ofLead * lead));
}

/** The most that it can score above guessing, by its 95% interval. */
function mostLead({ n, correct, lengths }: Finding): number {
  return wilsonInterval(correct, n).high - sum(lengths.map((length) => length.n * (length.chance ?? 0))) / n;
}

/** The longest length that it surely reaches, or that it may. */
function reachOf(finding: Finding, end: 'low' | 'high'): number {
  const first = finding.lengths[0].length;
  const last = finding.lengths[finding.lengths.length - 1].length;
  return finding[end] ?? (finding.verdict === 'holds' || (end === 'high' && finding.verdict !== 'weak') ? last : first);
}

/** Why B cannot be said to be as good, if it cannot. */
function whyUnclear(a: Finding, b: Finding, pairs: Pair[]): string | undefined {
  if (b.n === 0) return 'B did not ask it';
  if (a.n < FEW_ITEMS) return `A has only ${counted(a.n, 'answer')}`;
  // It had no skill to lose.
  if (a.verdict === 'chance' || (a.isAtChance && mostLead(a) < LARGE.points)) return undefined;
  if (b.n < FEW_ITEMS) return `B has only ${counted(b.n, 'answer')}`;
  const reach = Math.floor(reachOf(a, 'low'));
  if (b.lengths[b.lengths.length - 1].length < reach) return `B was not asked up to length ${reach}`;
  if (pairs.length === a.n && lossesIn(pairs) === 0) return undefined;
  if (pairs.length >= FEW_ITEMS && pairs.some(({ after }) => after.length >= reach) && rulesOutLoss(pairs, a))
    return undefined;
  const haveLengths = [a, b].every(({ verdict }) => verdict === 'breaks' || verdict === 'holds');
  if (haveLengths && reachOf(b, 'low') >= (1 - LARGE.ofLength) * reachOf(a, 'high')) return undefined;
  return 'too few answers to rule out a large loss';
}

const wordingOf = ({ task, types, prompt }: Experiment) => JSON.stringify([task, types, prompt]);

/** For each of A's tasks. Over them all, a false "worse" has a chance of about one in twenty. */
export function changesOf(a: CheckupAnswers, b: CheckupAnswers): Change[] {
  const laterOf = (earlier: Experiment) => b.head.experiments.find((later) => wordingOf(later) === wordingOf(earlier));
  const common = a.head.experiments.filter(laterOf);
  if (common.length === 0) throw new Error('The two checkups asked no task alike.');
  if (common.some((earlier) => earlier.answerMode !== laterOf(earlier)?.answerMode))
    throw new Error('Only one of the two checkups has free answers. Check the other model with free answers too.');
  // Each task has two tests.
  const level = ALPHA / common.length / 2;
  return a.head.experiments.map((earlier) => {
    const { task } = earlier;
    const later = laterOf(earlier);
    const before = resultsOf(earlier, a.results);
    const after = later ? resultsOf(later, b.results) : [];
    const first = findingOf(earlier, before, a.head.tooLong?.[task]);
    const second = findingOf(later ?? earlier, after, b.head.tooLong?.[task]);

    const asked = new Map(before.map((result) => [questionOf(earlier, result), result]));
    const pairs = after.flatMap((result) => {
      const twin = asked.get(questionOf(earlier, result));
      return twin ? [{ before: twin, after: result }] : [];
    });
    const losses = lossesIn(pairs);
    const gains = gainsIn(pairs);
    const p = signTest(gains, losses);
    const right = pairs.filter((pair) => pair.after.correct).length;

    const crossings = [crossingOf(earlier, before), crossingOf(later ?? earlier, after)];
    const shorter = crossings[1].isShorterThan(crossings[0]);
    const longer = crossings[0].isShorterThan(crossings[1]);
    const areAsked = before.length > 0 && after.length > 0;
    const isClear = (probability: number, lead: number) =>
      areAsked && (probability > 1 - level || (lead > 0 && p / 2 < level));
    const clear = isClear(shorter, losses - gains) ? 'worse' : isClear(longer, gains - losses) ? 'better' : undefined;
    const reason = clear ? undefined : whyUnclear(first, second, pairs);
    const paired = { n: pairs.length, a: right - gains + losses, b: right, p };
    return {
      task,
      change: clear ?? (reason ? 'unclear' : 'none'),
      reason,
      a: first,
      b: second,
      shorter,
      longer,
      paired,
    };
  });
}

export interface Regression {
  verdict: 'worse' | 'unclear' | 'passes';
  sentence: string;
}

export function regressionOf(changes: Change[], b: CheckupAnswers): Regression {
  const listed = (change: Change['change'], words: (each: Change) => string) =>
    new Intl.ListFormat('en').format(changes.filter((each) => each.change === change).map(words));
  const worse = listed('worse', ({ a }) => a.title);
  const better = listed('better', ({ a }) => a.title);
  const unclear = listed('unclear', ({ a, reason }) => `${a.title} (${reason})`);
  const gains = better && ` It is better at ${better}.`;
  if (worse) return { verdict: 'worse', sentence: `B is worse at ${worse}.${gains}` };
  if (unclear) return { verdict: 'unclear', sentence: `It cannot be told whether B is worse at ${unclear}.${gains}` };
  if (!b.head.isOver)
    return { verdict: 'unclear', sentence: `B is unfinished, so it cannot be told whether it is worse.${gains}` };
  return { verdict: 'passes', sentence: `B has no large loss on any task.${gains}` };
}

/** A's own items, for B to ask first. */
export function itemsOf({ head, results }: CheckupAnswers): Record<TaskName, AnyItem[]> {
  return Object.fromEntries(
    head.experiments.map((experiment) => [
      experiment.task,
      resultsOf(experiment, results).map((result) => TASKS[experiment.task].itemSchema.parse(result)),
    ]),
  );
}
