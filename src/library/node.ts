import { localProbes, machineFor } from '../cli/machine';
import { DEFAULT_PRESET, specOfGiven } from '../cli/run-settings';
import { runOn } from './common';
import type * as Api from './lengthwise';

export { addTask, items, report, score } from './common';

export const run: typeof Api.run = async (settings, options = {}) => {
  options.signal?.throwIfAborted();
  const given = { settings: { ...settings }, nameOf: (setting: string) => `The setting "${setting}"` };
  const spec = await specOfGiven(given, { preset: DEFAULT_PRESET });
  const machine = await machineFor(
    spec,
    spec.isModelGiven,
    { update() {} },
    { isEndpointGiven: true, apiKey: options.apiKey },
  );
  const named = { ...spec, experiment: { ...spec.experiment, ...machine.names } };
  return runOn(machine, localProbes, named, options).finally(() => machine.close());
};
