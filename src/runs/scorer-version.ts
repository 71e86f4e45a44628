import { SCORER_VERSION } from '../tasks/scoring/stated';
import { TASKS } from '../tasks/registry';
import { counted } from '../text/units';
import type { RunFile } from '../formats/run-file';

/**
 * For a run that is about to get verdicts from today's scorer. Its own are never changed, so it throws unless that
 * scorer gives them all too.
 */
export function assertSameVerdicts<Result extends { correct: boolean }>(
  { scorer = 1 }: { scorer?: number },
  results: readonly Result[],
  isCorrectToday: (result: Result) => boolean,
): void {
  if (scorer === SCORER_VERSION) return;
  const changed = results.filter((result) => isCorrectToday(result) !== result.correct).length;
  if (changed === 0) return;
  throw new Error(
    `Its answers were scored by version ${scorer} of the scorer, and version ${SCORER_VERSION} would judge ` +
      `${counted(changed, 'answer')} otherwise. The two are not mixed: run it again from the start.`,
  );
}

export function assertRunVerdicts(file: Pick<RunFile, 'scorer' | 'experiment'>, results: RunFile['results']): void {
  assertSameVerdicts(file, results, (result) => TASKS[file.experiment.task].score(result, result.response).correct);
}
