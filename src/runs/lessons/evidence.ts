import { TASKS } from '../../tasks/registry';
import type { OpenRun } from '../grid/grid-run';
import type { RunSpec } from '../grid/spec';
import type { Lesson, PlannedRun } from './lesson';
import type { Evidence } from './reading';

export function typesOf({ experiment: { task, types } }: RunSpec): { type: number; name: string }[] {
  return TASKS[task].types.filter(({ type }) => types.includes(type)).map(({ type, name }) => ({ type, name }));
}

/** Fits the probes that the lesson's questions and figures need of a finished run. */
export async function evidenceOf(
  { questions, figures }: Lesson,
  planned: PlannedRun,
  { results, probes }: OpenRun,
): Promise<Evidence> {
  const asks = (kind: string) => questions.some(({ measure }) => measure.kind === kind && measure.run === planned.id);
  const { position } = planned.spec.experiment;
  return {
    ...planned,
    results,
    audit: asks('probe') || figures.includes('audit') ? await probes?.audit(position) : undefined,
    transfer:
      asks('transfer') || figures.includes('transfer')
        ? await probes?.transfer(position, typesOf(planned.spec))
        : undefined,
  };
}
