import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { serveApp } from '../src/cli/server';
import { DEFAULT_HUB } from '../src/model/sources/model-id';
import { scratchFile } from './python';
import { launch } from './tabs';

const OUT = 'docs/recording.gif';
const VIEWPORT = { width: 1440, height: 900 };
const HOLD_SECONDS = 4;

/** Records a first visit at its own speed, and then the lesson that fixes the failure. */
export async function recordFirstVisit(): Promise<void> {
  const server = await serveApp({ appDirectory: 'dist/app', port: 0, hub: DEFAULT_HUB });
  const browser = await launch();
  const page = await browser.newPage({ viewport: VIEWPORT });
  await page.goto(server.url);
  await page.locator('[role=figure] svg').first().waitFor();
  const frames: { file: string; at: number }[] = [];
  const capture = async () => {
    const at = performance.now() / 1000;
    frames.push({ at, file: scratchFile(`${frames.length}.png`, await page.screenshot()) });
  };
  const progress = page.getByRole('region', { name: 'Progress' });
  async function untilDone(holdMs: number) {
    while (!(await progress.innerText()).startsWith('Done')) await Promise.all([capture(), sleep(250)]);
    // The last figures come after the last item.
    await sleep(800);
    await capture();
    await sleep(holdMs);
  }
  await untilDone(2500);
  await page.getByRole('link', { name: 'Fix it' }).click();
  for (const prediction of ['Under 20%', 'Over 90%']) await page.getByLabel(prediction).check();
  await capture();
  await sleep(1500);
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await untilDone(0);
  await browser.close();
  server.close();

  const list = frames.map(
    ({ file, at }, index) => `file ${file}\nduration ${(frames.at(index + 1)?.at ?? at + HOLD_SECONDS) - at}\n`,
  );
  const input = ['-f', 'concat', '-safe', '0', '-i', scratchFile('frames.txt', list.join(''))];
  const palette = 'split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none';
  execFileSync('ffmpeg', [
    '-y',
    '-v',
    'error',
    ...input,
    '-vf',
    palette,
    '-fps_mode',
    'vfr',
    '-final_delay',
    `${100 * HOLD_SECONDS}`,
    OUT,
  ]);
}
