// The desks of the views that the first screen does without.
import type { Machine } from '../jobs/host';
import type { PageSettings } from '../jobs/page-settings';
import { CheckupSession } from './checkup/checkup-session.svelte';
import { LabSession } from './lab/lab-session.svelte';
import { SetChoice } from './lab/set-choice.svelte';
import { lasting } from './lasting.svelte';
import type { Session } from './session.svelte';
import { taskShelf } from './tasks/task-shelf.svelte';
import { TrainingSession } from './train/training-session.svelte';

export type LaterDesks = Awaited<ReturnType<typeof openLaterDesks>>;

/** Each goes on with any work of its kind that was cut off. */
export async function openLaterDesks(
  session: Session,
  machine: Machine,
  { idle = false, questionHosts }: PageSettings,
) {
  await taskShelf.loadSets();
  const desks = lasting(() => ({
    lab: new LabSession(session, new SetChoice(questionHosts), idle),
    training: new TrainingSession(session, machine, idle),
    checkup: new CheckupSession(session, idle),
  }));
  for (const desk of Object.values(desks)) void desk.recover();
  return desks;
}
