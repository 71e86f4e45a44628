import { sum } from '../../stats/series';
import { counted, formatDuration } from '../../text/units';
import { isTuning } from '../../training/tuning';
import { joined } from '../grid/describe';
import { HEADLINES, type StatusLine } from '../status';
import { isUnderWay } from '../store';
import { recipeOf } from './plan';
import type { Training } from './training';

export function trainingStatus(training: Training): StatusLine {
  const { head, plan, status, seeds, steps, secondsLeft, testing } = training;
  const current = seeds.at(-1);
  if (!head.setup || !current)
    return isUnderWay(status)
      ? { headline: 'Starting', detail: '' }
      : { headline: HEADLINES[status], detail: '', fraction: 0 };
  const [recipe, done] = [recipeOf(plan, current), current.losses.length];
  const [count, total, unit] = isTuning(recipe)
    ? [Math.min(recipe.examples, done * recipe.batchSize), recipe.examples, 'example']
    : [done, recipe.steps, 'step'];
  const test = isTuning(recipe) ? testing?.run : undefined;
  const timeLeft = secondsLeft !== undefined && `${formatDuration(secondsLeft)} left`;
  const detail = joined(
    current.arm !== undefined && (status === 'done' ? counted(seeds.length, 'model') : plan.arms?.[current.arm].name),
    plan.seeds > 1 && `seed ${current.seed - plan.recipe.seed + 1} of ${plan.seeds}`,
    `${count.toLocaleString('en')} of ${counted(total, unit)}`,
    test
      ? `${test.results.length} of ${counted(test.total, 'test item')}`
      : counted(head.setup.parameters, 'parameter'),
    isUnderWay(status) ? timeLeft : `took ${formatDuration(sum(seeds.map(({ seconds }) => seconds)))}`,
  );
  const activity = !test ? 'Training' : done > 0 ? 'Testing' : 'Testing the untuned model';
  return { headline: status === 'running' ? activity : HEADLINES[status], detail, fraction: steps.done / steps.total };
}
