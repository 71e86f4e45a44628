import { expect, test } from 'vitest';
import { runtimeOnDawn } from '../../../bench/gpu/dawn';
import { stepCost } from '../../../bench/gpu/step-cost';

test('a step makes one readback, with free and constrained answers that begin and end in it', async () => {
  expect((await stepCost(await runtimeOnDawn('null'), 25, 2)).readbacksAStep).toBe(1);
});
