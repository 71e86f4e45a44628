import type { PositionEncoding } from '../../model/positions';
import { TASKS } from '../../tasks/registry';
import { counted } from '../../text/units';
import { EMBEDDED_RECIPES } from '../models/embedded';
import { shortName } from '../models/listed';
import { sideOf, type RunFile } from '../../formats/run-file';
import type { Experiment } from './schema';
import type { RunSpec } from './spec';

export const ENCODING_NAMES: Record<PositionEncoding, string> = {
  rope: 'RoPE',
  none: 'No positions',
  learned: 'Learned positions',
  alibi: 'ALiBi',
  randomised: 'Randomised positions',
};

export const joined = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(' · ');

/** A coarse file's weights are no finer for being held in more bits. */
export function bitsName(bits: number, quantization?: string): string {
  return quantization ?? (bits === 32 ? 'unquantized' : `${bits}-bit`);
}

/** The paper's names are for its own task. */
export function promptName({ task, prompt }: Pick<Experiment, 'task' | 'prompt'>): string {
  if (prompt === 'baseline') return 'Baseline';
  return task === 'premise-selection' ? 'MIND' : 'Few-shot';
}

/** Method, regime and model. */
export function titleOf({ experiment, recipe, origin }: RunSpec): string {
  const { task, regime, seen, model, adapter } = experiment;
  return joined(
    task !== 'premise-selection' && TASKS[task].title,
    promptName(experiment),
    regime === 'custom' ? `seen ${seen.join('–')}` : regime,
    recipe && !EMBEDDED_RECIPES.has(model)
      ? `tiny, ${ENCODING_NAMES[recipe.encoding]}`
      : [model, adapter].filter(Boolean).map(shortName).join(' + '),
    origin,
  );
}

/** The settings that the title leaves out. */
export function detailOf({ experiment, itemSet, shard, origin, quantization }: RunSpec, seeds = 1): string {
  const { task, baseSize, scratchpad, answerMode, bits } = experiment;
  const bases = baseSize === 'paper' ? 'paper-size bases' : counted(baseSize, 'distractor');
  return joined(
    itemSet ? `${itemSet.isPublished ? 'published ' : ''}${itemSet.name}` : task === 'premise-selection' && bases,
    scratchpad && TASKS[task].hasScratchpad && 'scratchpad',
    `${answerMode} answers`,
    seeds > 1 ? `mean and range of ${seeds} seeds` : !origin && bitsName(bits, quantization),
    shard && `shard ${shard.index}/${shard.count}`,
  );
}

export function describeRun(file: RunFile): { title: string; detail: string } {
  const { spec, answersBySeed } = sideOf(file);
  const source = spec.origin === 'published' ? file.model.backend.device : `seed ${file.experiment.seed}`;
  return { title: titleOf(spec), detail: joined(detailOf(spec, answersBySeed.length), source) };
}
