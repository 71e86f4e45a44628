// How work is going, in the words that the page and the command line both use.
import { counted, formatBytes, formatDuration, transferLine } from '../text/units';
import type { LoadPhase } from './host';
import type { ModelRecord } from './models/record';
import { isUnderWay, type Status } from './store';
import type { Work } from './work';

export interface StatusLine {
  headline: string;
  detail: string;
  /** From 0 to 1, or undefined where the wait has no known length. */
  fraction?: number;
}

export const READY = { headline: 'Ready', detail: 'Press Run. The model runs in this tab.', fraction: 0 };

export const HEADLINES: Record<Status, string> = {
  running: 'Running',
  paused: 'Paused',
  done: 'Done',
  stopped: 'Stopped',
  failed: 'Failed',
  unfinished: 'Unfinished',
};

const BACKEND_NAMES = { webgpu: 'WebGPU', wasm: 'WASM', 'lm-eval': 'lm-eval', published: 'Published' };

export function backendLine({ name, device }: ModelRecord['backend']): string {
  return `${BACKEND_NAMES[name]}, ${device}`;
}

export function loadStatus(phase: LoadPhase): StatusLine {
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

export function runStatus({ status, progress }: Pick<Work, 'status' | 'progress'>): StatusLine {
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
