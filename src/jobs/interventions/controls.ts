import type { RunSpec } from '../../experiments/spec';
import type { PlannedRun } from '../run-study';
import { withoutIntervention } from '../../experiments/interventions';

/** The arms that a run with an intervention is set against: the model as it is, and for steering a random direction. */
export function controlsOf(spec: RunSpec): PlannedRun[] {
  const experiment = { ...spec.experiment, extra: 0 };
  const arms = [
    { name: 'As it is', experiment: withoutIntervention(experiment) },
    ...(experiment.steer !== undefined && !experiment.steerRandomly
      ? [{ name: 'Random direction', experiment: { ...experiment, steerRandomly: true } }]
      : []),
  ];
  // An arm is known by its settings, so the next intervention finds the same control.
  return arms.map(({ name, experiment: controlled }) => ({
    id: JSON.stringify(controlled),
    name,
    spec: { ...spec, experiment: controlled },
  }));
}
