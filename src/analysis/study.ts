// A study is a list of jobs, each labelled by arm and seed. Trainings, lessons and comparisons all have one.
import { groupBy } from '../stats/series';
import type { ModelRecord } from '../experiments/models/record';
import type { Answered } from './arms';

export interface StudyJob<Arm, Job, Seed = number> {
  arm: Arm;
  seed: Seed;
  job: Job;
}

type Recorded = Answered & { model: ModelRecord };

/** Each arm's jobs, in the order of the arm's first. */
export function armsOf<Arm, Job>(study: readonly StudyJob<Arm, Job, unknown>[]): Map<Arm, Job[]> {
  const byArm = groupBy(study, ({ arm }) => arm);
  return new Map([...byArm].map(([arm, labelled]) => [arm, labelled.map(({ job }) => job)]));
}

/** The same for runs that differ in nothing but a seed, be it that of their items or of their model's training. */
function settingsBesideSeed({ spec, model }: Recorded): string {
  const { experiment, recipe, origin, shard } = spec;
  // Only its name tells which checkpoint of a recipe a model is.
  const checkpoint = /step\d+/.exec(model.adapter?.name ?? model.name)?.[0];
  const trained =
    recipe ??
    (model.adapter && model.tunedOn?.settingsHash && { tuning: model.tunedOn.settingsHash, base: model.name });
  const weights = trained ? [{ ...trained, seed: 0 }, checkpoint] : (model.fingerprint ?? model.name);
  return JSON.stringify([
    { ...experiment, model: '', adapter: '', endpoint: '', seed: 0, backend: '', position: '', extra: 0 },
    weights,
    origin,
    shard,
  ]);
}

const seedsOf = ({ spec }: Recorded) => `${spec.experiment.seed} ${(spec.recipe ?? spec.tunedOn)?.seed ?? ''}`;
const answerCount = ({ answersBySeed }: Recorded) => answersBySeed.flat().length;

/**
 * Labels runs that were made apart. Two are two arms, whatever they are. More get an arm for each setting, and of
 * those that also share a seed, the fullest is taken.
 */
export function studyOf<Run extends Recorded>(runs: readonly Run[]): StudyJob<string, Run, string>[] {
  const study = new Map<string, StudyJob<string, Run, string>>();
  for (const [place, job] of runs.entries()) {
    const arm = runs.length === 2 ? String(place) : settingsBesideSeed(job);
    const seed = seedsOf(job);
    const key = `${arm} ${seed}`;
    const earlier = study.get(key);
    if (!earlier || answerCount(job) > answerCount(earlier.job)) study.set(key, { arm, seed, job });
  }
  return [...study.values()];
}
