import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from '@playwright/test';
import { parseLines, ROOT } from './fixtures';

export const BIN = join(ROOT, 'bin/lengthwise.js');
export const scratch = (name) => test.info().outputPath(name);
/** The machine's own Hub and proxy settings must not reach the tests. */
export const environment = (extra) => ({
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^HF_|_proxy$|_COLOR$/i.test(name))),
  HF_HOME: scratch('hf'),
  HF_ENDPOINT: 'http://127.0.0.1:1',
  ...extra,
});

export function lengthwise(words, { env = {}, paths = [] } = {}) {
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      [BIN, ...words.split(' '), ...paths],
      { env: environment(env), maxBuffer: 1e8 },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

export function saved(name, content) {
  writeFileSync(scratch(name), content);
  return scratch(name);
}
export const jsonLines = (records) => records.map((record) => JSON.stringify(record)).join('\n');
export const linesOf = async (words, ...paths) => parseLines((await lengthwise(words, { paths })).stdout);
