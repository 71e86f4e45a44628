import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { TARGETS, type Observation, type Position } from '../src/probes/curve';
import { PROBE_PENALTY, shuffledLabels, SURFACE_PENALTY } from '../src/probes/fit-curves';
import { groupedFolds } from '../src/probes/folds';
import { missingData, TARGET_RULES } from '../src/probes/targets';
import type { Slot } from '../src/training/setup';

const scratch = mkdtempSync(join(tmpdir(), 'lengthwise-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** A path that is removed on exit, with the content if any is given. */
export function scratchFile(name: string, content?: string | Uint8Array): string {
  const path = join(scratch, name);
  if (content !== undefined) writeFileSync(path, content);
  return path;
}

export function floatsFile(name: string, rows: Float32Array[]): string {
  return scratchFile(name, Buffer.concat(rows.map((row) => new Uint8Array(row.slice().buffer))));
}

/** A safetensors file's float32 tensors end to end, in the slots' order. */
export function readSlots(path: string, slots: Slot[]): Float32Array<ArrayBuffer> {
  const file = readFileSync(path);
  const dataStart = 8 + Number(file.readBigUInt64LE());
  const header = JSON.parse(file.toString('utf8', 8, dataStart)) as Record<string, { data_offsets: number[] }>;
  const tensors = slots.map(({ name }) => file.subarray(dataStart).subarray(...header[name].data_offsets));
  return new Float32Array(Uint8Array.from(Buffer.concat(tensors)).buffer);
}

export const PYTHON = process.env.PYTHON ?? 'python3';

export function referencePath(script: string): string {
  return fileURLToPath(new URL(`reference/${script}`, import.meta.url));
}

export function runReference(script: string, ...args: string[]): void {
  execFileSync(PYTHON, [referencePath(script), ...args], { stdio: ['ignore', 2, 2] });
}

/** The paths of the two files that probes.py reads. */
export function scikitProblem(observations: Observation[], layers: number, position: Position): [string, string] {
  const targets = TARGETS.filter((target) => !missingData(observations, target)).map((target) => {
    const labels = observations.map((observation) => observation.labels[target]);
    return [
      target,
      { labels, shuffled: shuffledLabels(labels), surface: TARGET_RULES[target].surface(observations) },
    ] as const;
  });
  const problem = {
    layers,
    folds: groupedFolds(observations.map(({ group }) => group)),
    penalty: PROBE_PENALTY,
    surfacePenalty: SURFACE_PENALTY,
    targets: Object.fromEntries(targets),
  };
  const rows = observations.map(({ activations }) => activations[position]);
  return [scratchFile('problem.json', JSON.stringify(problem)), floatsFile('activations.f32', rows)];
}

export function writeScikitCurves(observations: Observation[], layers: number, position: Position, out: string): void {
  runReference('probes.py', ...scikitProblem(observations, layers, position), out);
}
