import { basename } from 'node:path';
import { readLabels } from '../formats/import';
import { LABEL_LIMITS } from '../formats/label-file';
import { answeredIn } from '../formats/run-file';
import { CannotLoad, Host } from '../jobs/host';
import { interventionName } from '../experiments/interventions';
import { engineOf, withoutInternals } from '../experiments/models/engines';
import { useNative, type NativeModel } from '../jobs/native';
import { measureEntropy } from '../jobs/why/entropy';
import { NEEDS_WHOLE_TEXT } from '../jobs/why/passages';
import { mapLabel } from '../jobs/why/explain';
import { mistakesOf } from '../analysis/mistakes';
import { measureStopping } from '../jobs/why/stopping';
import { assertHasItems, TASKS } from '../tasks/registry';
import { UnknownWord } from '../model/tokenizer';
import { blameInput, InputError } from './errors';
import { experimentFrom, givenSettings, MODEL_FLAGS, type Options } from './flags';
import { localProbes, machineFor } from './machine';
import { printLine } from './print';
import { ProgressLine } from './progress';
import { readBytes } from './read-input';
import { readRun } from './read-results';
import { taskFrom } from './own-task';

/** It loads the run's model again. A folder is recorded by its name alone, so that may need `--model`. */
export async function explainCommand(
  path: string,
  options: Options & { label?: string; labels?: string },
): Promise<void> {
  const { file: run } = await readRun(path);
  const { label, labels: labelPath } = options;
  const { spec } = answeredIn(run);
  if (spec.origin)
    throw new InputError(
      `${path} was answered elsewhere, so its model is not here. lengthwise report reads its mistakes.`,
    );
  const closed = spec.experiment.skipPositions
    ? NEEDS_WHOLE_TEXT
    : withoutInternals(engineOf(run.model.backend), 'there is nothing to read');
  if (closed) throw new InputError(`${path}: ${closed} lengthwise report reads its mistakes.`);
  const bytes = labelPath === undefined ? undefined : await readBytes(labelPath, LABEL_LIMITS.bytes);
  const file =
    bytes && labelPath ? await blameInput(labelPath, () => readLabels(basename(labelPath), bytes)) : undefined;
  const known = Object.keys((file ?? TASKS[spec.experiment.task]).labels);
  if (label !== undefined && !known.includes(label))
    throw new InputError(`--label is "${label}", but must be one of ${known.join(', ')}.`);
  const experiment = await experimentFrom(spec.experiment, await givenSettings(options, {}, MODEL_FLAGS));

  if (typeof options.task === 'string') await taskFrom(options.task);
  const progress = new ProgressLine();
  if (interventionName(experiment))
    progress.note(
      "The mistakes are the run's. Stopping and the probes are of the model as it is, without its intervention.",
    );
  const machine = await machineFor({ experiment, isNative: true }, true, progress);
  await blameInput('', () => assertHasItems(experiment.task)).catch(async (error: unknown) => {
    await machine.close();
    throw error;
  });
  const host = new Host(machine);
  async function explain(ready: NativeModel) {
    const reader = (doing: string) => ({
      ...ready,
      onProgress: (done: number, total: number) => progress.update(`${doing}: ${done} of ${total} items`),
    });
    const stopping = await measureStopping(reader('Reading gold answers'), spec);
    const entropy = await measureEntropy(reader('Reading attention'), spec);
    const labels = [];
    for (const name of label === undefined ? known : [label])
      labels.push(await mapLabel(reader(`Probing ${name}`), localProbes, { spec, label: name, file }));
    progress.clear();
    await printLine({ mistakes: mistakesOf(experiment.task, run.results), stopping, entropy, labels });
  }
  try {
    await host.borrow('command', (loan) => useNative(loan, { ...spec, experiment }, { earlier: run.model }, explain))
      .ended;
  } catch (cause) {
    throw cause instanceof CannotLoad || cause instanceof UnknownWord
      ? new InputError(cause.message, { cause })
      : cause;
  } finally {
    progress.clear();
    host.unload();
    await machine.close();
  }
}
