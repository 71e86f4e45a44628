import { counted, formatDuration } from '../../text/units';
import { isTuning, examplesAt } from '../../training/tuning';
import { joined } from '../../experiments/describe';
import { HEADLINES, type StatusLine } from '../status';
import { isUnderWay } from '../store';
import type { TrainingStudy } from './training-study';
import { membersOf } from '../../experiments/training-plan';
import type { Training } from './training';

/** Of one model's steps or examples. */
function countOf({ recipe, live: { losses } }: Training): string {
  if (!isTuning(recipe)) return `${losses.length.toLocaleString('en')} of ${counted(recipe.steps, 'step')}`;
  return `${examplesAt(recipe, losses.length).toLocaleString('en')} of ${counted(recipe.examples, 'example')}`;
}

export function trainingStatus(study: TrainingStudy): StatusLine {
  const { head, plan, status, trainings, steps, secondsLeft, progress } = study;
  const running = trainings.filter((training) => isUnderWay(training.status));
  const current = running.at(-1) ?? trainings.at(-1);
  if (!head.setup || !current)
    return isUnderWay(status)
      ? { headline: 'Starting', detail: '' }
      : { headline: HEADLINES[status], detail: '', fraction: 0 };
  const { arm, seed, losses } = current.live;
  const test = isTuning(current.recipe) ? current.testing?.run : undefined;
  const finished = trainings.filter(({ isWhole }) => isWhole).length;
  const which =
    running.length > 1
      ? [`${running.length} models at a time`, `${finished} of ${membersOf(plan).length} done`]
      : [
          arm !== undefined && (status === 'done' ? counted(finished, 'model') : plan.arms?.[arm].name),
          plan.seeds > 1 && `seed ${seed - plan.recipe.seed + 1} of ${plan.seeds}`,
        ];
  const timeLeft = secondsLeft !== undefined && `${formatDuration(secondsLeft)} left`;
  const detail = joined(
    ...which,
    countOf(current),
    test
      ? `${test.results.length} of ${counted(test.total, 'test item')}`
      : counted(head.setup.parameters, 'parameter'),
    isUnderWay(status) ? timeLeft : `took ${formatDuration(progress.seconds)}`,
  );
  const activity = !test ? 'Training' : losses.length > 0 ? 'Testing' : 'Testing the untuned model';
  return { headline: status === 'running' ? activity : HEADLINES[status], detail, fraction: steps.done / steps.total };
}
