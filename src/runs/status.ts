// How work is going, in the words that the page and the command line both use.
import { sum } from '../stats/series';
import { counted, formatBytes, formatDuration, transferLine } from '../text/units';
import { isTuning } from '../training/tuning';
import { joined } from './grid/describe';
import type { LoadPhase } from './host';
import type { LabRun } from './lab/lab-run';
import type { Flagged } from './lab/lab-run';
import type { ModelRecord } from './models/record';
import { isUnderWay, type Status } from './store';
import { recipeOf } from './training/plan';
import type { Training } from './training/training';
import type { Work } from './work';

export interface StatusLine {
  headline: string;
  detail: string;
  /** From 0 to 1, or undefined where the wait has no known length. */
  fraction?: number;
}

export const READY = { headline: 'Ready', detail: 'Press Run. The model runs in this tab.', fraction: 0 };

const HEADLINES: Record<Status, string> = {
  running: 'Running',
  paused: 'Paused',
  done: 'Done',
  stopped: 'Stopped',
  failed: 'Failed',
  unfinished: 'Unfinished',
};
export const headlineOf = (status: Status) => HEADLINES[status];

const BACKEND_NAMES = { webgpu: 'WebGPU', wasm: 'WASM', 'lm-eval': 'lm-eval', published: 'Published' };
const QUOTED_CHARACTERS = 80;

export function backendLine({ name, device }: ModelRecord['backend']): string {
  return `${BACKEND_NAMES[name]}, ${device}`;
}

export function flaggedLine({ set, question, problem }: Flagged): string {
  return `${set}, “${question.slice(0, QUOTED_CHARACTERS)}${question.length > QUOTED_CHARACTERS ? '…' : ''}”: ${problem}`;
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

export function labStatus(lab: LabRun): StatusLine {
  const [status, { length }] = [runStatus(lab), lab.head.flagged];
  return length > 0 ? { ...status, detail: `${status.detail} · ${length} more too long to ask` } : status;
}

export function trainingStatus(training: Training): StatusLine {
  const { head, plan, status, seeds, steps, secondsLeft, testing } = training;
  const current = seeds.at(-1);
  if (!head.setup || !current)
    return isUnderWay(status)
      ? { headline: 'Starting', detail: '' }
      : { headline: HEADLINES[status], detail: '', fraction: 0 };
  const [recipe, done] = [recipeOf(plan, current), current.losses.length];
  const [count, total, unit] = isTuning(recipe)
    ? [Math.min(recipe.examples, done * recipe.batchSize), recipe.examples, 'example']
    : [done, recipe.steps, 'step'];
  const test = isTuning(recipe) ? testing?.run : undefined;
  const timeLeft = secondsLeft !== undefined && `${formatDuration(secondsLeft)} left`;
  const detail = joined(
    current.arm !== undefined && (status === 'done' ? counted(seeds.length, 'model') : plan.arms?.[current.arm].name),
    plan.seeds > 1 && `seed ${current.seed - plan.recipe.seed + 1} of ${plan.seeds}`,
    `${count.toLocaleString('en')} of ${counted(total, unit)}`,
    test
      ? `${test.results.length} of ${counted(test.total, 'test item')}`
      : counted(head.setup.parameters, 'parameter'),
    isUnderWay(status) ? timeLeft : `took ${formatDuration(sum(seeds.map(({ seconds }) => seconds)))}`,
  );
  const activity = !test ? 'Training' : done > 0 ? 'Testing' : 'Testing the untuned model';
  return { headline: status === 'running' ? activity : HEADLINES[status], detail, fraction: steps.done / steps.total };
}
