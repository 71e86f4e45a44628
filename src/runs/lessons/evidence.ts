import { TASKS } from '../../tasks/registry';
import type { GridRun } from '../grid/grid-run';
import type { RunSpec } from '../grid/spec';
import type { Loan } from '../host';
import { contrastOf, drawnProblem, written } from '../inspection/pair';
import type { Posed } from '../inspection/problem';
import type { Workbench } from '../interventions/prepare';
import { interventionName } from '../interventions/settings';
import { useNative } from '../native';
import type { OpenProbes } from '../run';
import type { PlannedRun } from '../studies/study-runner';
import { mapLabel } from '../why/explain';
import { splitCells } from '../why/passages';
import { measureStopping } from '../why/stopping';
import type { Lesson } from './lesson';
import type { Evidence } from './reading';

export function typesOf({ experiment: { task, types } }: RunSpec): { type: number; name: string }[] {
  return TASKS[task].types.filter(({ type }) => types.includes(type)).map(({ type, name }) => ({ type, name }));
}

/** Every seed's results, and what else the lesson needs, which is measured on the last seed's run. */
export async function evidenceOf(
  { questions, figures }: Lesson,
  runs: readonly (PlannedRun & { run: GridRun })[],
  { loan, openProbes }: { loan: Loan; openProbes: OpenProbes },
): Promise<Evidence> {
  const { run, ...planned } = runs[runs.length - 1];
  const { spec, tuned, name } = planned;
  const measures = questions.map(({ measure }) => measure).filter((measure) => measure.run === planned.id);
  const needs = (kind: Lesson['figures'][number], measured: string = kind) =>
    figures.includes(kind) || measures.some((own) => own.kind === measured);
  const label = measures.find((own) => own.kind === 'token-probe')?.label;
  const { position } = spec.experiment;
  // These read the model as it is, so they would only repeat another arm's.
  const reading = <T>(isNeeded: unknown, job: (bench: Workbench) => Promise<T>) =>
    isNeeded && !tuned && !interventionName(spec.experiment)
      ? useNative(loan, spec, { earlier: run.model }, (ready) => job({ ...ready, isCancelled: () => loan.isCancelled }))
      : undefined;
  return {
    ...planned,
    answersBySeed: runs.map((own) => own.run.results),
    audit: needs('audit', 'probe') ? await run.audit(position) : undefined,
    transfer: needs('transfer') ? await run.transfer(position, typesOf(spec)) : undefined,
    stopping: await reading(needs('stopping'), (bench) => measureStopping(bench, spec)),
    labelMap: await reading(label, (bench) => mapLabel(bench, openProbes, { spec, label: label ?? '' })),
    written: await reading(needs('attention'), (bench) => written(bench, longItem(spec), name)),
  };
}

function longItem(spec: RunSpec): Posed {
  const seen = splitCells(spec).filter((cell) => cell.seen);
  return drawnProblem(spec, contrastOf(spec, seen[seen.length - 1]) ?? seen[0]);
}
