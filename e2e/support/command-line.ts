import { execFile, spawn } from 'node:child_process';
import { join } from 'node:path';
import { parseLines, ROOT } from './fixtures';
import { scratch } from './scratch';

export const BIN = join(ROOT, 'bin/lengthwise.js');
/** For a command that needs a browser. The others run with none to be found. */
export const WITH_CHROMIUM = Object.fromEntries(
  ['PATH', 'LENGTHWISE_CHROMIUM', 'PLAYWRIGHT_BROWSERS_PATH'].map((name) => [name, process.env[name]]),
);

/** The machine's own Hub and proxy settings must not reach the tests. */
export const environment = (extra) => ({
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^HF_|_proxy$|_COLOR$/i.test(name))),
  HF_HOME: scratch('hf'),
  HF_ENDPOINT: 'http://127.0.0.1:1',
  PATH: '',
  LENGTHWISE_CHROMIUM: undefined,
  PLAYWRIGHT_BROWSERS_PATH: scratch('no-browsers'),
  ...extra,
});

export function lengthwise(words, { env = {}, paths = [], cwd } = {}) {
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      [BIN, ...words.split(' '), ...paths],
      { env: environment(env), maxBuffer: 1e8, cwd },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

export const started = (words, { env = {}, paths = [] } = {}) =>
  spawn(process.execPath, [BIN, ...words.split(' '), ...paths], { env: environment(env) });

export const jsonLines = (records) => records.map((record) => JSON.stringify(record)).join('\n');
export const linesOf = async (words, ...paths) => parseLines((await lengthwise(words, { paths })).stdout);
