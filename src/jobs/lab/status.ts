import { runStatus, type StatusLine } from '../status';
import type { Flagged, LabRun } from './lab-run';
import { clipped } from '../../text/units';

const QUOTED_CHARACTERS = 80;

export function flaggedLine({ set, question, problem }: Flagged): string {
  return `${set}, “${clipped(question.slice(0, 4 * QUOTED_CHARACTERS), QUOTED_CHARACTERS)}”: ${problem}`;
}

export function labStatus(lab: LabRun): StatusLine {
  const status = runStatus(lab);
  const { length } = lab.head.flagged;
  return length > 0 ? { ...status, detail: `${status.detail} · ${length} more too long to ask` } : status;
}
