import * as z from 'zod';
import { MAX_PROBE_ITEMS, POSITIONS, type Observation, type Position } from '../probes/curve';
import { GridRun, specOf, type GridHead, type KeptActivations } from '../jobs/grid/grid-run';
import { observationOf, type Result } from '../experiments/results';
import type { Saved } from '../jobs/store';
import { fromBase64 } from '../text/base64';
import { decodeOurs } from '../text/encodings';
import { tryJson } from '../text/records';
import { formatBytes } from '../text/units';
import { base64Of, linesFrom } from './parts';
import { parseRunFile, runFileOf, type RunFile } from './run-file';

export interface SavedRun {
  file: RunFile;
  /** Of every result that the probes use, if they were kept. */
  activations?: KeptActivations[];
}

/** Activations apart, a file is read as one string, and no engine has strings much longer. */
export const RUN_LIMITS = { textBytes: 500e6, bytes: 2e9 };

const ACTIVATIONS_OPEN = ',"activations":[';
const NEWLINE = 10;
const entrySchema = z.object({ order: z.int(), answer: z.string(), prompt: z.string() });

export function assertRunSize(bytes: number, limit = RUN_LIMITS.bytes): void {
  if (bytes > limit) throw new Error(`It is larger than ${formatBytes(limit)}, the most that is read.`);
}

/** The run so far, with all three curves fitted on it. */
export async function savedRunOf(run: GridRun, position: Position, withActivations = false): Promise<SavedRun> {
  const file = runFileOf(run);
  if (!run.hasActivations) return { file };
  const [curves, activations] = await Promise.all([
    run.curves(position),
    withActivations ? run.activations() : undefined,
  ]);
  return { file: { ...file, experiment: { ...file.experiment, position }, curves }, activations };
}

/** A file's run, as work that can be shown, stored and gone on with. */
export function savedOf({
  file: { results, ...head },
  activations = [],
}: SavedRun): Saved<GridHead, Result, KeptActivations> {
  const { seconds, complete } = head;
  const entry = {
    kind: GridRun.kind,
    origin: specOf(head).origin ?? 'file',
    status: complete ? 'done' : 'stopped',
    seconds,
  } as const;
  return { entry, head, results, activations };
}

/** The file's text in parts. Each item's activations have a line, so that they can be read one at a time. */
export function* runFileParts({ file, activations }: SavedRun): Generator<string, void> {
  const text = JSON.stringify(file);
  if (!activations?.length) {
    yield text;
    return;
  }
  yield `${text.slice(0, -1)}${ACTIVATIONS_OPEN}`;
  for (const [index, { order, activations: kept }] of activations.entries()) {
    yield `${index > 0 ? ',' : ''}\n${JSON.stringify({ order, answer: base64Of(kept.answer), prompt: base64Of(kept.prompt) })}`;
  }
  yield '\n]}';
}

/** The run's JSON, and each entry of its activations. A file that a tool has laid out anew is read whole. */
function split(bytes: Uint8Array): { json: unknown; entries: Iterable<unknown> } {
  const lineEnd = bytes.indexOf(NEWLINE);
  const first = lineEnd > 0 && lineEnd < RUN_LIMITS.textBytes ? decodeOurs(bytes.subarray(0, lineEnd)).trimEnd() : '';
  if (first.endsWith(ACTIVATIONS_OPEN)) {
    const entries = function* () {
      for (const { text: line } of linesFrom(bytes, lineEnd + 1))
        if (line && line !== ']}') yield tryJson(line.replace(/,$/, ''));
    };
    return { json: tryJson(`${first}]}`), entries: entries() };
  }
  assertRunSize(bytes.length, RUN_LIMITS.textBytes);
  const json = tryJson(decodeOurs(bytes));
  return { json, entries: z.object({ activations: z.array(z.unknown()) }).safeParse(json).data?.activations ?? [] };
}

export function readSavedRun(bytes: Uint8Array): SavedRun {
  const { json, entries } = split(bytes);
  if (json === undefined) throw new Error(bytes.length > 0 ? 'It is not JSON, or it is cut short.' : 'It is empty.');
  const file = parseRunFile(json);
  const { layers = 0, width = 0 } = file.model;
  const wanted = new Set(file.results.map(({ order }) => order).filter((order) => order < MAX_PROBE_ITEMS));
  const damaged = new Error('The run is damaged: its activations are cut short, or do not match its results.');
  const activations: KeptActivations[] = [];
  for (const given of entries) {
    const entry = entrySchema.safeParse(given).data;
    if (!entry || !wanted.delete(entry.order)) throw damaged;
    const [answer, prompt] = POSITIONS.map((position) => floatsOf(entry[position]));
    const isSound = (values?: Float32Array): values is Float32Array =>
      values?.length === (layers + 1) * width && width > 0 && values.every(Number.isFinite);
    if (!isSound(answer) || !isSound(prompt)) throw damaged;
    activations.push({ order: entry.order, activations: { answer, prompt } });
  }
  if (activations.length > 0 && wanted.size > 0) throw damaged;
  return activations.length > 0 ? { file, activations } : { file };
}

function floatsOf(base64: string): Float32Array | undefined {
  try {
    return new Float32Array(fromBase64(base64).buffer);
  } catch {
    return undefined;
  }
}

export function observationsOf({ file, activations = [] }: SavedRun): Observation[] {
  const byOrder = new Map(file.results.map((result) => [result.order, result]));
  return activations.flatMap((kept) => {
    const result = byOrder.get(kept.order);
    return result ? [observationOf(result, kept, file.experiment.task)] : [];
  });
}
