import { expect, test } from 'vitest';
import { presetExperiment } from '../../experiments/presets';
import { QWEN } from '../../experiments/models/listed';
import { costOf, forecast } from './forecast';

const spec = { experiment: presetExperiment() };
const workFor = (changes) => costOf({ experiment: { ...spec.experiment, ...changes } }, QWEN.architecture);

test('instructions cost once, and longer items cost each', async () => {
  const usual = await workFor({});
  const instructed = await workFor({
    instructions: `${'Think it over. '.repeat(100)}${spec.experiment.instructions}`,
  });
  expect(instructed.once).toBeGreaterThan(1.5 * usual.once);
  expect(instructed.anItem).toBeLessThan(1.1 * usual.anItem);
  expect((await workFor({ baseSize: 12 })).anItem).toBeGreaterThan(1.5 * usual.anItem);
});

test('only a slow device is offered fewer items, and never an empty cell', () => {
  const at = (speed) => forecast(spec, { once: 10, anItem: 1 }, speed);
  expect(at(3)).toEqual({ whole: { size: { perCell: 10, extra: 0 }, items: 330, seconds: 340 / 3 } });
  expect(at(1).fewer).toEqual({ size: { perCell: 2, extra: 0 }, items: 66, seconds: 76 });
  expect(at(0.01).fewer.items).toBe(33);
  expect(forecast({ experiment: { ...spec.experiment, extra: 2000 } }, { once: 10, anItem: 1 }, 3).fewer.items).toBe(
    330,
  );
});

test('the smaller run is never offered a smaller one, at any speed', async () => {
  const sized = (size) => ({ experiment: { ...spec.experiment, ...size } });
  const whole = sized({ perCell: 1000 });
  const cost = await costOf(whole, QWEN.architecture);
  for (let speed = 1e10; speed < 1e12; speed *= 1.15) {
    const offered = sized(forecast(whole, cost, speed).fewer.size);
    expect(forecast(offered, await costOf(offered, QWEN.architecture), speed).fewer).toBeUndefined();
  }
});
