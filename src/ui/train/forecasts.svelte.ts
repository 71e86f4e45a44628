import { deviceOf, planWork } from '../../jobs/timing/training-forecast';
import { PAPER_SCALE_NAMES, paperPlan, scaleOf, type PaperScale } from '../../experiments/paper';
import { kindOf, type TrainingPlan } from '../../experiments/training-plan';
import { messageOf } from '../../text/errors';
import { formatDuration } from '../../text/units';
import { isTuning } from '../../training/tuning';
import type { Session } from '../session.svelte';
import { whenQuiet } from '../setup/when-quiet';
import type { TrainingSession } from './training-session.svelte';

export type ScaleTimes = Partial<Record<PaperScale, string>>;

/** For a component: how long the plan would take on this device, and for the paper's, each of its sizes. */
export function forecastsOf(source: () => { session: Session; training: TrainingSession; plan: TrainingPlan }) {
  const { session, training, plan } = $derived(source());
  const scale = $derived(scaleOf(plan));
  const model = $derived(isTuning(plan.recipe) ? plan.recipe.model : training.likelyBase);
  const architecture = $derived(
    session.shelf.architectureOf(model, training.host) ?? session.shelf.architectureOf(model, session.host),
  );
  const plans = $derived.by(() => {
    const { seeds, backend } = plan;
    // One tiny model shows its own pace within a second.
    if (!scale) return kindOf(plan) === 'tiny' ? [] : [plan];
    return PAPER_SCALE_NAMES.map((name) => (name === scale ? plan : { ...paperPlan(name, model), seeds, backend }));
  });
  const isQuiet = $derived(
    [session.host, training.host].every(({ isBusy, phase }) => !isBusy || phase?.name === 'confirming'),
  );
  const untimed = $derived(plans.map(deviceOf).find((device) => !session.clock.hasTimed(device)));
  let worked = $state.raw<{ plans: TrainingPlan[]; work: (number | string | undefined)[] }>();

  $effect(() => {
    const device = untimed;
    return device && isQuiet ? whenQuiet(() => session.clock.time(device)) : undefined;
  });
  $effect(() => {
    const planned = plans;
    const shape = architecture;
    return whenQuiet(() => {
      let isCurrent = true;
      const all = Promise.all(planned.map((each) => planWork(each, shape).catch(messageOf)));
      void all.then((work) => isCurrent && (worked = { plans: planned, work }));
      return () => (isCurrent = false);
    });
  });

  const times = $derived(
    plans.map((plan, place) => {
      const work = worked?.plans === plans && worked.work[place];
      const speed = session.clock.speedOf(deviceOf(plan));
      return typeof work === 'number' && speed ? formatDuration(work / speed) : undefined;
    }),
  );
  return {
    get own(): string | undefined {
      const time = times[plans.indexOf(plan)];
      return time
        ? `About ${time} on this device, tests included.`
        : untimed && isQuiet
          ? 'Timing this device…'
          : undefined;
    },
    /** Why an arm could not be trained. */
    get problem(): string | undefined {
      const work = worked?.plans === plans && worked.work[plans.indexOf(plan)];
      return typeof work === 'string' ? work : undefined;
    },
    get byScale(): ScaleTimes {
      return scale ? Object.fromEntries(PAPER_SCALE_NAMES.map((name, place) => [name, times[place]])) : {};
    },
  };
}
