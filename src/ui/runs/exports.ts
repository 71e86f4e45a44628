import { runFileOf } from '../../formats/run-file';
import { assertRunSize, RUN_LIMITS, runFileParts, savedRunOf, type SavedRun } from '../../formats/saved-run';
import { activationsFile, cellsCsv, itemsCsv } from '../../formats/tables';
import type { Position } from '../../probes/curve';
import type { GridRun } from '../../jobs/grid/grid-run';
import type { RunSpec } from '../../experiments/spec';
import { shortName } from '../../experiments/models/listed';
import { download, downloadFolder } from '../downloads';

function runBlob(saved: SavedRun): Blob {
  const blob = new Blob([...runFileParts(saved)], { type: 'application/json' });
  // A file that could not be opened again is no use.
  assertRunSize(blob.size, saved.activations ? RUN_LIMITS.bytes : RUN_LIMITS.textBytes);
  return blob;
}

const csvBlob = (text: string) => new Blob([text], { type: 'text/csv' });

const EXPORTS = {
  run: { suffix: 'run.json', write: runBlob },
  withActivations: { suffix: 'full.run.json', write: runBlob },
  items: { suffix: 'items.csv', write: ({ file }) => csvBlob(itemsCsv(file)) },
  cells: { suffix: 'cells.csv', write: ({ file }) => csvBlob(cellsCsv(file)) },
  activations: { suffix: 'activations.safetensors', write: (saved) => new Blob([activationsFile(saved)]) },
  report: {
    suffix: 'report.html',
    write: async ({ file }) =>
      new Blob([(await import('../../figures/run-report')).htmlReport(file)], { type: 'text/html' }),
  },
} satisfies Record<string, { suffix: string; write: (saved: SavedRun) => Blob | Promise<Blob> }>;
export type ExportKind = keyof typeof EXPORTS;

export async function exportRun(run: GridRun, position: Position, kind: ExportKind): Promise<void> {
  const isTable = kind === 'items' || kind === 'cells';
  const saved = isTable
    ? { file: runFileOf(run) }
    : await savedRunOf(run, position, kind === 'withActivations' || kind === 'activations');
  download(`${shortName(saved.file.model.name)}.${EXPORTS[kind].suffix}`, await EXPORTS[kind].write(saved));
}

/** Returns what the harness will do otherwise than the experiment says. */
export async function exportTask(spec: RunSpec): Promise<string[]> {
  const { name, files, changes } = await (await import('../../formats/lm-eval/task')).lmEvalTask(spec);
  await downloadFolder(name, Object.fromEntries(Object.entries(files).map(([file, text]) => [file, new Blob([text])])));
  return changes;
}
