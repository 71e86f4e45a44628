// Work that an earlier release left in the browser's database or in a journal, as today's code expects it.
import type { LabHead } from '../runs/lab/lab-run';
import type { LabSource } from '../runs/lab/plan';
import type { Stored } from '../runs/store';

/** The first scorer under which a question declares its metric. */
const DECLARED_METRICS = 3;

/** A public set, whose origin names its licence, was scored by its paper's rule without saying so. */
function withMetric(source: LabSource): LabSource {
  if (source.kind !== 'set' || !/ Licence: /.test(source.set.origin)) return source;
  const questions = source.set.questions.map((question) => ({ ...question, metric: 'contains' as const }));
  return { ...source, set: { ...source.set, questions } };
}

export function upgraded<Work extends Stored>(stored: Work): Work {
  if (stored.entry.kind !== 'lab') return stored;
  const head = stored.head as LabHead;
  if ((head.scorer ?? 1) >= DECLARED_METRICS) return stored;
  return { ...stored, head: { ...head, sources: head.sources.map(withMetric) } };
}
