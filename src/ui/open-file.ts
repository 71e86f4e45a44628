// The one way in which the page opens a file that is no table of questions.
import { importFile, type ImportOptions } from '../formats/import';
import type { RunFile } from '../formats/run-file';
import { assertRunSize, savedOf } from '../formats/saved-run';
import { browserStore } from '../formats/storage/database';
import { storeAll } from '../jobs/kinds';
import { counted } from '../text/units';
import { PageDesk } from './page-desk.svelte';
import type { Session } from './session.svelte';
import { taskShelf } from './tasks/task-shelf.svelte';
import { addressOf, linkTo } from './views';
import { workers } from './workers';

export interface Opened {
  /** What the browser now stores of it. A lesson is not stored: it lives in its link. */
  added: string[];
  /** Runs of it that were left out, and can still be added. */
  variants?: RunFile[];
  /** Goes to the view that it belongs to. */
  show(): Promise<void>;
}

export async function showStored(session: Session, id: string, kind: string): Promise<void> {
  const owner = PageDesk.byKind.get(kind) ?? session;
  const shown = owner.show(id);
  location.hash = owner.address;
  await shown;
}

/** A file that is refused changes nothing. */
export async function openFile(session: Session, file: File, options?: ImportOptions): Promise<Opened> {
  assertRunSize(file.size);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const { runs, variants, itemSet, job, model, task, lesson, labels } = await importFile(file.name, bytes, options);
  if (labels) throw new Error('It is a label file. Open it beside a run, under Token probes.');

  const jobs = job ? [job] : runs.map(savedOf);
  const ids = await storeAll(jobs, browserStore, workers);
  const added = jobs.length > 0 ? [counted(jobs.length, 'run')] : [];
  if (model) added.push(`the model ${await session.shelf.save(model.name, model.recipe, model.files)}`);
  if (itemSet) {
    await taskShelf.addItems(itemSet);
    added.push(`a task of ${counted(itemSet.items.length, 'item')}`);
  }
  if (task) {
    taskShelf.add(task);
    added.push(`the task ${task.outline.title}`);
  }

  async function show() {
    if (lesson) location.href = await linkTo('lessons', lesson);
    else if (ids.length === 1) await showStored(session, ids[0], jobs[0].entry.kind);
    else location.hash = addressOf('runs');
  }
  return { added, variants, show };
}
