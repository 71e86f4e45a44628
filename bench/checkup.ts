import { CURVES, simulate } from '../e2e/support/simulated-checkups';

const ITEMS = [80, 240];

/** The search on simulated models, beside an even grid with four times its items and the same estimate. */
export function measureCheckup([models = '300']: string[]): Promise<void> {
  for (const curve of Object.keys(CURVES)) {
    for (const items of ITEMS) {
      const [search, grid] = [simulate(curve, Number(models), items), simulate(curve, Number(models), 4 * items, true)];
      console.log(JSON.stringify({ curve, items, ...search, evenGrid: { items: 4 * items, ...grid } }));
    }
  }
  return Promise.resolve();
}
