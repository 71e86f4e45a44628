import { defineConfig } from '@playwright/test';
import { launchOptions } from './src/cli/browser';

const launch = launchOptions();

export default defineConfig({
  testDir: 'e2e',
  // Most tests keep one core busy. More at once would starve those that take all.
  workers: 2,
  fullyParallel: true,
  timeout: 360_000,
  expect: { timeout: 120_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    // On a software adapter, compositing the page takes more of the cores than the app does.
    launchOptions: { ...launch, args: [...(launch.args ?? []), '--disable-gpu-compositing'] },
    contextOptions: { reducedMotion: 'reduce' },
    viewport: { width: 1440, height: 1000 },
  },
});
