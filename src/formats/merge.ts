import { TARGETS } from '../probes/curve';
import { fitCurves } from '../probes/fit-curves';
import { byOrder } from '../experiments/results';
import { engineOf } from '../experiments/models/engines';
import { alsoOn, isSameModel } from '../experiments/models/record';
import { assertSameVerdicts } from '../jobs/scorer-version';
import { integers, sum } from '../stats/series';
import { TASKS } from '../tasks/registry';
import { SCORER_VERSION } from '../tasks/scoring/stated';
import { messageOf } from '../text/errors';
import { runFileStamp, type RunFile } from './run-file';
import { observationsOf, type SavedRun } from './saved-run';

/** What shards of one run have in common, besides their model. Machines may differ in their backend or endpoint. */
function settingsOf({ experiment, shard }: RunFile): Record<string, unknown> {
  return {
    'number of shards': shard?.count,
    ...experiment,
    model: undefined,
    adapter: undefined,
    backend: undefined,
    endpoint: undefined,
  };
}

function commonScorer(shards: (SavedRun & { name: string })[]): number | undefined {
  if (shards.every(({ file }) => file.scorer === shards[0].file.scorer)) return shards[0].file.scorer;
  for (const { name, file } of shards) {
    try {
      assertSameVerdicts(
        file,
        file.results,
        (result) => TASKS[file.experiment.task].score(result, result.response).correct,
      );
    } catch (cause) {
      throw new Error(`${name}: ${messageOf(cause)}`, { cause });
    }
  }
  return SCORER_VERSION;
}

/** The run that the shards were split from, with its curves fitted on all their activations. */
export function mergeShards(shards: (SavedRun & { name: string })[]): SavedRun {
  const [first] = shards;
  const expected = settingsOf(first.file);
  const names = new Map<number, string>();
  for (const { name, file } of shards) {
    if (!file.shard) throw new Error(`${name} is a whole run, and no shard.`);
    const settings = settingsOf(file);
    const differing = Object.keys(settings).find(
      (key) => JSON.stringify(settings[key]) !== JSON.stringify(expected[key]),
    );
    if (differing) throw new Error(`${name} and ${first.name} are of different runs: they differ in ${differing}.`);
    if (!isSameModel(file.model, first.file.model))
      throw new Error(`${name} and ${first.name} are of different runs: they differ in their model.`);
    const { index, count } = file.shard;
    if (names.has(index)) throw new Error(`${names.get(index) ?? ''} and ${name} are both shard ${index}/${count}.`);
    if (!file.complete) throw new Error(`${name} is unfinished. Run shard ${index}/${count} again.`);
    names.set(index, name);
  }
  const { shard, ...whole } = first.file;
  const count = shard?.count ?? 1;
  const missing = integers(1, names.size + 1).find((index) => index <= count && !names.has(index));
  if (missing) throw new Error(`Shard ${missing}/${count} is missing.`);
  const isNative = engineOf(whole.model.backend) === 'lengthwise';
  const bare = isNative && shards.find(({ activations }) => !activations);
  if (bare) throw new Error(`${bare.name} lacks its activations. Run that shard again.`);

  const file: RunFile = {
    ...whole,
    ...runFileStamp(),
    scorer: commonScorer(shards),
    model: shards.reduce((model, other) => alsoOn(model, other.file.model.backend), whole.model),
    seconds: sum(shards.map((shard) => shard.file.seconds)),
    results: shards.flatMap((shard) => shard.file.results).sort(byOrder),
  };
  if (!isNative) return { file };
  const activations = shards.flatMap((shard) => shard.activations ?? []).sort(byOrder);
  const observations = observationsOf({ file, activations });
  return {
    file: { ...file, curves: fitCurves(observations, file.model.layers ?? 0, file.experiment.position, TARGETS) },
    activations,
  };
}
