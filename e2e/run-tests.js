// Runs the tests in Node and then those in Chromium, and ends with one table of what passed.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** By folder of src. */
const AREAS = {
  'Tasks, question files and scoring': ['tasks'],
  'Models and the engine': ['model', 'inference', 'compute'],
  'Probes and statistics': ['probes', 'stats'],
  Training: ['training'],
  'Runs, studies and lessons': ['experiments', 'analysis', 'jobs', 'lessons'],
  'Files and links': ['formats'],
  'The command line and the library': ['cli', 'library'],
  Figures: ['figures', 'ui'],
};

const isSlow = process.argv.includes('--slow');
const folder = mkdtempSync(join(tmpdir(), 'lengthwise-tests-'));
const [inNode, inBrowser] = ['node.json', 'browser.json'].map((name) => join(folder, name));

function passes(heading, command) {
  console.log(`\n${heading}`);
  const env = { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: inBrowser };
  return spawnSync(`npx ${command}`, { shell: true, stdio: 'inherit', env }).status === 0;
}

const start = performance.now();
const outcomes = [
  passes(
    'Tests in Node',
    `vitest run -t "${isSlow ? '@slow' : '^(?!.*@slow)'}" --reporter dot --reporter json --outputFile "${inNode}"`,
  ),
  passes(
    'Tests in Chromium',
    `playwright test ${isSlow ? '--workers 1 --grep' : '--grep-invert'} @slow --reporter dot,json`,
  ),
];

const rows = {};
const read = (path) => JSON.parse(readFileSync(path, 'utf8'));
for (const { name, assertionResults } of read(inNode).testResults) {
  const own = /.*[/\\]src[/\\](\w+)/.exec(name)?.[1];
  const area = Object.keys(AREAS).find((key) => AREAS[key].includes(own)) ?? 'Shared helpers';
  for (const { status } of assertionResults.filter(({ fullName }) => fullName.includes('@slow') === isSlow)) {
    rows[area] ??= { passed: 0, failed: 0, skipped: 0 };
    rows[area][status in rows[area] ? status : 'skipped']++;
  }
}
const { expected, unexpected, skipped } = read(inBrowser).stats;
rmSync(folder, { recursive: true });

console.table({
  ...Object.fromEntries(Object.entries(rows).sort()),
  'The page, in Chromium': { passed: expected, failed: unexpected, skipped },
});
if (Object.values(rows).some((row) => row.skipped > 0))
  console.log(
    'The skipped tests need Python, or published data that is not in this repository: see docs/architecture.md.',
  );
const minutes = ((performance.now() - start) / 60e3).toFixed(1);
if (outcomes.every(Boolean)) console.log(`All passed, in ${minutes} minutes.`);
else {
  console.log('Some tests failed. Their messages stand above the table.');
  process.exitCode = 1;
}
