// How work is going, in the words that the page and the command line both use.
import { counted, formatBytes, formatDuration, transferLine } from '../text/units';
import type { LoadPhase } from './host';
import type { ModelRecord } from '../experiments/models/record';
import { isUnderWay, type Status } from './store';
import type { Job } from './job';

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

const BACKEND_NAMES: Record<ModelRecord['backend']['name'], string> = {
  webgpu: 'WebGPU',
  wasm: 'WASM',
  endpoint: 'Endpoint',
  'lm-eval': 'lm-eval',
  published: 'Published',
  imported: 'Imported',
};

export function backendLine({ engine, name, device }: ModelRecord['backend']): string {
  return `${engine === 'transformers.js' ? `${engine} on ` : ''}${BACKEND_NAMES[name]}, ${device}`;
}

export function loadStatus(phase: LoadPhase): StatusLine {
  switch (phase.name) {
    case 'checking':
      return {
        headline: 'Checking the device and the model',
        detail: phase.remote ? `Waiting for ${phase.remote}.` : '',
      };
    case 'confirming':
      return { headline: 'Ready to download', detail: `This model is ${formatBytes(phase.plan.bytes)}.`, fraction: 0 };
    case 'reading': {
      const { plan, bytes, seconds } = phase;
      const headline = {
        hub: 'Downloading',
        cache: 'Loading the kept copy',
        folder: 'Reading the model',
        endpoint: 'Connecting',
      }[plan.from];
      return { headline, detail: transferLine(bytes, plan.bytes, seconds), fraction: bytes / Math.max(1, plan.bytes) };
    }
    case 'building':
      return { headline: 'Preparing the model', detail: '' };
  }
}

export function runStatus({ status, progress }: Pick<Job, 'status' | 'progress'>): StatusLine {
  const { done, total, seconds, itemsPerMinute, secondsLeft, delay } = progress;
  const parts = [`${done.toLocaleString('en')} of ${counted(total, 'item')}`];
  if (delay) parts.push(delay);
  else if (itemsPerMinute !== undefined && secondsLeft !== undefined) {
    parts.push(
      `${itemsPerMinute.toLocaleString('en', { maximumFractionDigits: itemsPerMinute < 10 ? 1 : 0 })} items/min`,
    );
    parts.push(isUnderWay(status) ? `${formatDuration(secondsLeft)} left` : `took ${formatDuration(seconds)}`);
  } else if (status === 'running' && done === 0) parts.push('reading the first prompts');
  return { headline: HEADLINES[status], detail: parts.join(' · '), fraction: done / Math.max(1, total) };
}
