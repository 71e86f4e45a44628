import { expect, test } from 'vitest';
import { differencesOf } from './differences';
import { presetExperiment } from './presets';

const named = (...changes) =>
  differencesOf(changes.map((change) => ({ experiment: { ...presetExperiment(), ...change } })));

test('runs are named by what differs between them, and by nothing else', () => {
  expect(named({ bits: 8 }, { bits: 4, backend: 'wasm' })).toEqual(['Weights: 8-bit', 'Weights: 4-bit']);
  expect(named({ layout: 'published' }, { layout: 'chat' })).toEqual(['Layout: Plain text', 'Layout: Chat']);
  expect(named({ model: 'a/one' }, { model: 'a/two' })).toEqual(['one', 'two']);
  expect(named({}, {})).toEqual(['', '']);
});

test('instructions are quoted from where they part', () => {
  const start = 'You are given some premises and a hypothesis.';
  expect(named({ instructions: `${start} Be brief.` }, { instructions: `${start} Think first.` })).toEqual([
    'Instructions: “…Be brief.”',
    'Instructions: “…Think first.”',
  ]);
});
