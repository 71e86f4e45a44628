import { TASKS } from '../../tasks/registry';
import type { GridRun } from '../grid/grid-run';
import type { RunSpec } from '../grid/spec';
import type { PlannedRun } from '../studies/study-runner';
import type { Lesson } from './lesson';
import type { Evidence } from './reading';

export function typesOf({ experiment: { task, types } }: RunSpec): { type: number; name: string }[] {
  return TASKS[task].types.filter(({ type }) => types.includes(type)).map(({ type, name }) => ({ type, name }));
}

/** Every seed's results, and the probes that the lesson needs, which are fitted on the last seed's run. */
export async function evidenceOf(
  { questions, figures }: Lesson,
  runs: readonly (PlannedRun & { run: GridRun })[],
): Promise<Evidence> {
  const { run, ...planned } = runs[runs.length - 1];
  const asks = (kind: string) => questions.some(({ measure }) => measure.kind === kind && measure.run === planned.id);
  const { position } = planned.spec.experiment;
  return {
    ...planned,
    answersBySeed: runs.map((own) => own.run.results),
    audit: asks('probe') || figures.includes('audit') ? await run.audit(position) : undefined,
    transfer:
      asks('transfer') || figures.includes('transfer')
        ? await run.transfer(position, typesOf(planned.spec))
        : undefined,
  };
}
