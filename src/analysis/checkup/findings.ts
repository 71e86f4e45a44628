import { breakingLength, breakingSentence, type BreakingLength } from '../../stats/breaking-length';
import { TASKS, type TaskName } from '../../tasks/registry';
import type { Experiment } from '../../experiments/experiment';
import { tallyLengths } from '../tally';
import { pointsOf } from '../breaking-lengths';
import { resultsOf, type CheckupResult } from './search';
import type { CheckupPlan } from '../../experiments/checkup-plan';

export interface CheckupState extends Pick<CheckupPlan, 'experiments'> {
  /** Its time is up, or it has nothing left to ask. */
  isOver?: boolean;
  /** By task, the length from which items do not fit the model's context. */
  tooLong?: Record<string, number>;
}

export interface CheckupAnswers {
  head: CheckupState;
  results: readonly CheckupResult[];
}

export interface Finding extends Pick<BreakingLength, 'verdict' | 'length' | 'low' | 'high' | 'isAtChance'> {
  task: TaskName;
  title: string;
  /** The names of those asked. */
  types: string[];
  n: number;
  correct: number;
  sentence: string;
  lengths: { length: number; n: number; correct: number; chance?: number; low: number; high: number }[];
  failure?: { length: number; context?: string; question: string; answer: string; response: string };
}

export function findingOf(experiment: Experiment, results: readonly CheckupResult[], tooLong?: number): Finding {
  const task = TASKS[experiment.task];
  const points = pointsOf(experiment.task, results);
  const found = points.length > 0 ? breakingLength(points) : undefined;
  const { verdict = 'unclear', length = null, low = null, high = null, isAtChance = true } = found ?? {};
  const middle = length ?? low ?? 0;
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
      found ? breakingSentence(found) : 'Not asked.',
      ...(tooLong === undefined ? [] : [`From length ${tooLong}, items do not fit the model’s context.`]),
      ...(experiment.layout === 'chat' ? ['It was asked in the chat layout.'] : []),
    ].join(' '),
    length,
    low,
    high,
    isAtChance,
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

export function findingsOf({ head, results }: CheckupAnswers): Finding[] {
  return head.experiments.map((experiment) =>
    findingOf(experiment, resultsOf(experiment, results), head.tooLong?.[experiment.task]),
  );
}
