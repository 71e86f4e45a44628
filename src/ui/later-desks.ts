// The desks of the views that the first screen does without.
import type { Machine } from '../jobs/host';
import type { PageSettings } from '../jobs/page-settings';
import { CheckupSession } from './checkup/checkup-session.svelte';
import { LabSession } from './lab/lab-session.svelte';
import { SetShelf } from './lab/set-shelf.svelte';
import { lasting } from './lasting.svelte';
import type { Session } from './session.svelte';
import { TrainingSession } from './train/training-session.svelte';

export type LaterDesks = ReturnType<typeof openLaterDesks>;

/** Each goes on with any work of its kind that was cut off. */
export function openLaterDesks(session: Session, machine: Machine, { idle = false, questionHosts }: PageSettings) {
  const desks = lasting(() => ({
    lab: new LabSession(session, new SetShelf(questionHosts), idle),
    training: new TrainingSession(session, machine, idle),
    checkup: new CheckupSession(session, idle),
  }));
  for (const desk of Object.values(desks)) void desk.recover();
  return desks;
}
