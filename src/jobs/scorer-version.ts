import { SCORER_VERSION } from '../tasks/scoring/stated';
import { counted } from '../text/units';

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
