// Lets `npm start` and `npm test` work on a fresh clone. With --browser, it also finds or installs Chromium.
import { execSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';

const run = (command) => execSync(command, { stdio: 'inherit' });
const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// The scripts that follow build the app, so the install need not.
if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json'))
  run('npm ci --ignore-scripts --include=dev');

if (process.argv.includes('--browser')) {
  const { tsImport } = await import('tsx/esm/api');
  const { findChromium } = await tsImport('../src/cli/browser.ts', import.meta.url);
  const { chromium } = await import('playwright-core');
  if (!findChromium() && !existsSync(chromium.executablePath())) run('npx playwright-core install --no-shell chromium');
}
