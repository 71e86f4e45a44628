import { defineConfig } from '@playwright/test';
import { launchOptions } from './src/cli/browser';

export default defineConfig({
  testDir: 'e2e',
  // Most tests keep one core busy. More at once would starve those that take all.
  workers: 2,
  fullyParallel: true,
  timeout: 240_000,
  expect: { timeout: 60_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: { launchOptions: launchOptions(), viewport: { width: 1440, height: 1000 } },
});
