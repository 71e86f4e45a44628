import { expect, test } from 'vitest';
import { starterTuning, tunedExperiment } from '../experiments/tuning';
import { GridRun, specOf } from '../jobs/grid/grid-run';
import { armsOf, studyOf } from './study';

function runOf(changes) {
  const tunedOn = { ...starterTuning('a/base'), ...changes };
  const name = JSON.stringify(changes);
  const record = { name: 'a/base', fingerprint: name, adapter: { name }, backend: { name: 'wasm' } };
  const { head } = GridRun.planned({ experiment: tunedExperiment(tunedOn, name), tunedOn }, record);
  return { spec: specOf(head), model: head.model, answersBySeed: [[]] };
}

test('adapters are pooled where they differ in their seed alone', () => {
  const runs = [{ seed: 1 }, { seed: 2 }, { seed: 1, rank: 2 }, { seed: 3, rank: 2 }, { seed: 4, rank: 3 }].map(runOf);
  expect([...armsOf(studyOf(runs)).values()].map((arm) => arm.length)).toEqual([2, 2, 1]);
});
