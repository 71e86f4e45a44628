import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { ModelFolder } from '../src/cli/model-folder';
import { parseRunFile, type RunFile } from '../src/formats/run-file';
import { TASK_NAMES } from '../src/tasks/registry';
import { PYTHON, scratchFile } from './python';

const PREMISES = '--lengths 0-2 --per-cell 1';
const CASES: Record<string, string> = {
  free: `${PREMISES} --answer-mode free`,
  choice: `${PREMISES} --answer-mode choice`,
  chat: `${PREMISES} --answer-mode free --layout chat`,
  ...Object.fromEntries(
    TASK_NAMES.slice(1).map((task) => [task, `--task ${task} --lengths 3 --per-cell 1 --answer-mode free`]),
  ),
};

function lengthwise(...words: string[]): string {
  return execFileSync(process.execPath, ['bin/lengthwise.js', ...words], { encoding: 'utf8', stdio: 'pipe' });
}

const readRun = (path: string) => parseRunFile(JSON.parse(readFileSync(path, 'utf8')));

/** Exports the task, runs the command that the export prints, and imports the samples. */
function throughHarness(model: string, flags: string, folder: string): RunFile {
  const exported = lengthwise('export-task', ...flags.split(' '), '--out', folder);
  const [, ...words] = (JSON.parse(exported) as { command: string }).command.split(' ');
  words[words.indexOf('--model_args') + 1] = `pretrained=${model},dtype=float32`;
  execFileSync(PYTHON, ['-m', 'lm_eval', ...words, '--device', 'cpu'], { cwd: folder, stdio: 'pipe' });
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const samples = files.find((file) => basename(file).startsWith('samples_')) ?? '';
  lengthwise('import', join(folder, samples), '--out', join(folder, 'theirs.json'));
  return readRun(join(folder, 'theirs.json'));
}

/** The round trip through the real lm-eval, beside a run of the same experiment here. Both are unquantized. */
export function measureLmEval({ path }: ModelFolder, names: string[]): void {
  for (const name of names.length > 0 ? names : Object.keys(CASES)) {
    if (!Object.hasOwn(CASES, name)) throw new Error(`The cases are ${Object.keys(CASES).join(', ')}.`);
    const folder = scratchFile(name);
    const theirs = throughHarness(path, CASES[name], folder);
    const [experiment, out] = [join(folder, 'experiment.json'), join(folder, 'ours.json')];
    lengthwise('run', experiment, '--model', path, '--bits', '32', '--backend', 'wasm', '--out', out);
    const ours = readRun(out).results;
    const [prompts, responses, scores] = (['prompt', 'response', 'f1'] as const).map(
      (key) =>
        ours.filter((own, index) => String(own[key]).trim() === String(theirs.results[index][key]).trim()).length,
    );
    const scorersAgree = theirs.disagreements === 0;
    const right = ours.filter(({ correct }) => correct).length;
    console.log(JSON.stringify({ name, items: ours.length, right, prompts, responses, scores, scorersAgree }));
    if (!scorersAgree || Math.min(prompts, scores) < ours.length) process.exitCode = 1;
  }
}
