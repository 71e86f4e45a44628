import { Checkup } from '../../jobs/checkup';
import { joined } from '../../experiments/describe';
import type { RunEntry } from '../../jobs/store';
import { counted } from '../../text/units';
import { TrainingStudy } from '../../jobs/training/training-study';

const ORIGINS = {
  'first-picture': 'the first picture, replaced on each visit',
  lesson: 'from a lesson',
  file: 'from a file',
  published: '',
  'lm-eval': '',
  imported: '',
};

/** What tells stored work from other work of the same title. */
export function aboutEntry({
  kind,
  detail,
  origin,
  done,
  total,
  isTaken,
  createdAt,
}: RunEntry & { isTaken?: boolean }): string {
  const all = counted(total, kind === TrainingStudy.kind ? 'checkpoint' : 'item');
  // A checkup has a time to fill, and no number of items.
  const soFar = kind === Checkup.kind ? counted(done, 'item') : `${done.toLocaleString('en')} of ${all}`;
  const left = `${soFar}, ${isTaken ? 'under way' : 'unfinished'}`;
  const when = new Date(createdAt).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' });
  return joined(detail, total > 0 && (done === total ? all : left), origin && ORIGINS[origin], when);
}
