import { isUnderWay } from '../../runs/job';
import { sum } from '../../stats/series';
import { counted, formatDuration } from '../../text/units';
import { HEADLINES, type Status } from '../status';
import type { TrainingView } from './training-session.svelte';

/** Before this, the time is mostly that of compiling kernels. */
const STEPS_TO_ESTIMATE = 40;

export function trainingStatus(view: TrainingView | undefined): Status {
  if (!view)
    return { headline: 'Ready', detail: 'Press Train. A new model learns in this tab, from nothing.', fraction: 0 };
  const { plan, status, setup, seeds } = view;
  const current = seeds.at(-1);
  if (!setup || !current)
    return isUnderWay(status)
      ? { headline: 'Starting', detail: '' }
      : { headline: HEADLINES[status], detail: '', fraction: 0 };

  const [done, total] = [sum(seeds.map(({ losses }) => losses.length)), plan.seeds * plan.recipe.steps];
  const seconds = sum(seeds.map((seed) => seed.seconds));
  const timeLeft = done >= STEPS_TO_ESTIMATE && `${formatDuration((seconds * (total - done)) / done)} left`;
  const parts = [
    plan.seeds > 1 && `seed ${seeds.length} of ${plan.seeds}`,
    `${current.losses.length.toLocaleString('en')} of ${counted(plan.recipe.steps, 'step')}`,
    counted(setup.parameters, 'parameter'),
    isUnderWay(status) ? timeLeft : `took ${formatDuration(seconds)}`,
  ];
  const headline = status === 'running' ? 'Training' : HEADLINES[status];
  return { headline, detail: parts.filter(Boolean).join(' · '), fraction: done / total };
}
