import type { Result } from '../../experiments/results';
import { interventionName } from '../../experiments/interventions';
import type { PlannedRun } from '../../jobs/run-study';
import type { LessonSession } from './lesson-session.svelte';

/** Of a model that is being tuned, at its latest test. */
function answersSoFar({ study }: LessonSession, { tuned }: PlannedRun): Result[] {
  const { results = [], partial } = study.training ?? {};
  const tests = partial ? [...results, partial] : results;
  return tests.findLast(({ step }) => tuned && step > 0 === tuned.step > 0)?.results ?? [];
}

/** Each of the lesson's runs, with all its seeds' answers so far. */
export function armsOf(taken: LessonSession) {
  return taken.planned.map((planned, index) => {
    const seeds = taken.runs.filter((_, place) => taken.study.jobs[place].arm === planned.id);
    const answersBySeed = seeds.length > 0 ? seeds.map(({ results }) => results) : [answersSoFar(taken, planned)];
    return { ...planned, ...taken.read?.evidence[index], view: seeds.at(-1), answersBySeed };
  });
}

export type Arm = ReturnType<typeof armsOf>[number];
export type Card = ReturnType<typeof cardsOf>[number];

/** The figures that can be drawn so far. Those of all the arms together come first. */
export function cardsOf({ lesson: { figures } }: LessonSession, arms: Arm[]) {
  const written = arms.some((arm) => arm.written);
  const joint = figures.filter((figure) => figure === 'lengths' || (figure === 'attention' && written));
  const ofArms = arms.flatMap((arm) => {
    const isDrawn: Partial<Record<string, boolean>> = {
      lengths: false,
      attention: false,
      'answer-length': !interventionName(arm.spec.experiment) && arm.answersBySeed[0].length > 0,
      stopping: !!arm.stopping,
      'token-probe': !!arm.labelMap && 'lengths' in arm.labelMap,
    };
    return figures.filter((figure) => isDrawn[figure] ?? true).map((figure) => ({ figure, arm }));
  });
  return [...joint.map((figure) => ({ figure, arm: arms[0] })), ...ofArms].map((card, place) => ({
    ...card,
    key: `${place} ${card.figure}`,
  }));
}
