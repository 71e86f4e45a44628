import { listRuns, type RunEntry } from '../../formats/storage/database';
import { inTab } from '../remembered';

/** The page before a reload may hold its lock for a moment more. */
const LOCK_GRACE_MS = 500;

export function rememberShown(kind: RunEntry['kind'], id: string | undefined): void {
  inTab.set(`shown-${kind}`, id);
}

/** The run that this tab had before a reload, or else the latest whose tab died. `wasCut` says that it was running. */
export async function earlierRun(
  kind: RunEntry['kind'],
  mayWait = true,
): Promise<{ id: string; wasCut: boolean } | undefined> {
  const runs = (await listRuns().catch(() => [])).filter((run) => run.kind === kind && run.origin !== 'first-picture');
  const wasCut = ({ status, isTaken }: (typeof runs)[number]) => status === 'running' && !isTaken;
  const found = runs.find(({ id }) => id === inTab.get(`shown-${kind}`)) ?? runs.find(wasCut);
  if (!found?.isTaken || !mayWait) return found && { id: found.id, wasCut: wasCut(found) };
  await new Promise((resolve) => setTimeout(resolve, LOCK_GRACE_MS));
  return earlierRun(kind, false);
}
