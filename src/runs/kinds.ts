import { Checkup } from './checkup/checkup';
import { GridRun } from './grid/grid-run';
import { LabRun } from './lab/lab-run';
import type { Saved, Store } from './store';
import { Training, type TrainingWorkers } from './training/training';
import type { Work } from './work';

/** Each kind of work, by the name that is stored with it. */
const KINDS: Record<string, ((saved: Saved, workers: TrainingWorkers) => Work | Promise<Work>) | undefined> = {
  [GridRun.kind]: (saved, { openProbes }) => GridRun.open(saved, openProbes),
  [Checkup.kind]: (saved, { openProbes }) => new Checkup(saved, openProbes),
  [LabRun.kind]: (saved, { openProbes }) => LabRun.open(saved, openProbes),
  [Training.kind]: (saved, workers) => new Training(saved, workers),
};

export async function openWork(saved: Saved, workers: TrainingWorkers): Promise<Work> {
  const open = KINDS[saved.entry.kind];
  if (!open) throw new Error('It is from a later Lengthwise. Update to open it.');
  return open(saved, workers);
}

/** Stores work that came from a file: all of it or, where one fails, none. The first is listed first. */
export async function storeAll(all: Saved[], store: Store, workers: TrainingWorkers): Promise<void> {
  const ids: string[] = [];
  try {
    for (const saved of all.toReversed()) {
      const work = await openWork(saved, workers);
      await work.keep(store);
      const trouble = work.trouble?.message ?? work.unkept;
      if (trouble) throw new Error(`${trouble}.`);
      if (work.id) ids.push(work.id);
    }
  } catch (error) {
    await Promise.all(ids.map((id) => store.delete(id)));
    throw error;
  }
}
