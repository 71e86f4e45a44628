import type { TokenMap } from '../../probes/token-probes';
import { TASKS } from '../../tasks/registry';
import type { RunSpec } from '../../experiments/spec';
import type { NativeModel } from '../native';
import type { OpenProbes } from '../run';
import type { Reader } from './passages';
import { fileTokens, taskTokens, type LabelFile } from './token-labels';

export type LabelMap = { label: string; name: string } & (TokenMap | { missing: string });

/** Pseudowords never come twice, so a probe could not learn to tell them apart. */
const withSymbols = (spec: RunSpec): RunSpec => ({ ...spec, experiment: { ...spec.experiment, terms: 'symbols' } });

/** Probes one of the task's labels, or of the file's. */
export async function mapLabel(
  reader: Reader & Pick<NativeModel, 'info'>,
  openProbes: OpenProbes,
  { spec, label, file }: { spec: RunSpec; label: string; file?: LabelFile },
): Promise<LabelMap> {
  const { name, kind } = (file ?? TASKS[spec.experiment.task]).labels[label];
  const tokens = await (file
    ? fileTokens(reader, spec, file, label)
    : taskTokens(reader, kind === 'class' ? withSymbols(spec) : spec, label));
  const probes = openProbes();
  return { label, name, ...(await probes.tokenMap(tokens, kind, reader.info).finally(() => probes.close())) };
}
