import { isUnderWay } from '../runs/job';
import type { Flagged } from '../runs/lab/lab-run';
import type { RunModel } from '../formats/run-file';
import { counted, formatBytes, formatDuration, transferLine } from '../text/units';
import type { LabSession } from './lab/lab-session.svelte';
import type { LoadPhase } from './model-state.svelte';
import type { RunView, Session } from './session.svelte';

export interface Status {
  headline: string;
  detail: string;
  /** From 0 to 1, or undefined where the wait has no known length. */
  fraction?: number;
}

export const HEADLINES = {
  running: 'Running',
  paused: 'Paused',
  done: 'Done',
  stopped: 'Stopped',
  failed: 'Failed',
  unfinished: 'Unfinished',
};

const READY = { headline: 'Ready', detail: 'Press Run. The model runs in this tab.', fraction: 0 };

const BACKEND_NAMES = { webgpu: 'WebGPU', wasm: 'WASM', 'lm-eval': 'lm-eval', published: 'Published' };

export function backendLine({ name, device }: RunModel['backend']): string {
  return `${BACKEND_NAMES[name]}, ${device}`;
}

export function canResume({ status, progress }: Pick<RunView, 'status' | 'progress'>): boolean {
  return !isUnderWay(status) && progress.done < progress.total;
}

export function statusOf({ model, run, benchmark, isFromLink }: Session): Status {
  if (model.phase) return loadStatus(model.phase);
  if (benchmark?.status === 'running') {
    const { done, total } = benchmark;
    return { headline: 'Benchmarking', detail: `${done} of ${counted(total, 'item')}`, fraction: done / total };
  }
  if (run?.open.counts) return { headline: 'Published', detail: 'A table of the paper, with no items.', fraction: 1 };
  if (run) return runStatus(run);
  return isFromLink
    ? { ...READY, detail: 'These settings came from a link. Nothing is downloaded until you press Run.' }
    : READY;
}

export function labStatus({ session: { model, borrower }, view, isStarting }: LabSession): Status {
  if (model.phase && borrower === 'Probes') return loadStatus(model.phase);
  if (isStarting) return { headline: 'Preparing the questions', detail: '' };
  if (!view) return READY;
  const [status, { length }] = [runStatus(view), view.lab.head.flagged];
  return length > 0 ? { ...status, detail: `${status.detail} · ${length} more too long to ask` } : status;
}

const QUOTED_CHARACTERS = 80;

export function flaggedLine({ set, question, problem }: Flagged): string {
  return `${set}, “${question.slice(0, QUOTED_CHARACTERS)}${question.length > QUOTED_CHARACTERS ? '…' : ''}”: ${problem}`;
}

export function loadStatus(phase: LoadPhase): Status {
  switch (phase.name) {
    case 'checking':
      return { headline: 'Checking the device and the model', detail: '' };
    case 'confirming':
      return { headline: 'Ready to download', detail: `This model is ${formatBytes(phase.plan.bytes)}.`, fraction: 0 };
    case 'reading': {
      const { plan, bytes, seconds } = phase;
      const headline = { hub: 'Downloading', cache: 'Loading the kept copy', folder: 'Reading the model' }[plan.from];
      return { headline, detail: transferLine(bytes, plan.bytes, seconds), fraction: bytes / plan.bytes };
    }
    case 'building':
      return { headline: 'Preparing the model', detail: '' };
  }
}

export function runStatus({ status, progress }: Pick<RunView, 'status' | 'progress'>): Status {
  const { done, total, seconds, itemsPerMinute, secondsLeft } = progress;
  const parts = [`${done.toLocaleString('en')} of ${counted(total, 'item')}`];
  if (itemsPerMinute !== undefined && secondsLeft !== undefined) {
    parts.push(
      `${itemsPerMinute.toLocaleString('en', { maximumFractionDigits: itemsPerMinute < 10 ? 1 : 0 })} items/min`,
    );
    parts.push(isUnderWay(status) ? `${formatDuration(secondsLeft)} left` : `took ${formatDuration(seconds)}`);
  } else if (status === 'running' && done === 0) parts.push('reading the first prompts');
  return { headline: HEADLINES[status], detail: parts.join(' · '), fraction: done / Math.max(1, total) };
}
