import type { Estimate } from '../stats/bootstrap';
import { SLIGHT } from '../stats/intervals';
import { isClearlyAbove } from '../stats/significance';
import type { Curve, LayerScores, Target } from './curve';

export type Standing = 'above' | 'level' | 'below' | 'unclear';

/** With a wider interval, the baseline's own score is in doubt too. */
const WIDEST = 0.3;

/** Above if any one is, allowing for how many there are. Below if all are. Level if none can be more than slightly above. */
export function standingOf(estimates: readonly Estimate[], baseline: number): Standing {
  if (estimates.some((estimate) => isClearlyAbove(estimate, baseline, estimates.length))) return 'above';
  const rivals = estimates.filter(({ high }) => high >= baseline);
  if (rivals.length === 0) return 'below';
  return rivals.every(({ low, high }) => high < baseline + SLIGHT && high - low < WIDEST) ? 'level' : 'unclear';
}

/** What a probe must beat. A surface baseline under chance has only fitted noise. */
export function baselineOf({ chance = 0, surface = chance }: LayerScores): number {
  return Math.max(chance, surface);
}

/** It follows from the points alone, so a curve from any release has one. */
export function withVerdict<Scores extends LayerScores>(curve: Scores): Scores & { verdict?: Standing } {
  return curve.points.length > 0 ? { ...curve, verdict: standingOf(curve.points, baselineOf(curve)) } : curve;
}

export function verdictsOf(curves: Curve[]): Partial<Record<Target, Standing>> {
  return Object.fromEntries(curves.map((curve) => [curve.target, withVerdict(curve).verdict]));
}
