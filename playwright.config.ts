import { defineConfig } from '@playwright/test';
import { launchOptions } from './src/cli/browser';

export default defineConfig({
  testDir: 'e2e',
  // The engine takes every core.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 60_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: { launchOptions: launchOptions(), viewport: { width: 1440, height: 1000 } },
});
