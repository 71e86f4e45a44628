import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { PYTHON } from '../../../bench/python';
import { scorerDifferences } from '../../../bench/scorer';

const hasPython = spawnSync(PYTHON, ['--version']).status === 0;

test.skipIf(!hasPython)('the exported Python scorer gives our verdicts', async () => {
  const { cases, differing } = await scorerDifferences(1, [(response) => response]);
  expect(cases.length).toBeGreaterThan(2000);
  expect(differing.map(({ task, response }) => [task, response])).toEqual([]);
});
