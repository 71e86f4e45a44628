import type { Inspection, Trace } from '../../src/inference/inspector';
import { SITES, type Site } from '../../src/probes/places';
import { integers, relativeError } from '../../src/stats/series';
import { floats } from './reference';

/** What bench/reference/knockout.py writes. */
export interface KnockoutReference {
  cases: {
    inspection: Inspection;
    trace: Pick<Trace, 'logProbabilities'> & {
      activations: Record<Site, string>[];
      attention: string;
      lens: { rank: number; logProbability: number }[];
    };
  }[];
}

/** The same tokens whole, with scattered ones hidden, and with a stretch hidden that takes in a token that is read. */
export function knockoutCases(name: string, tokens: number[]): Inspection[] {
  const last = tokens.length - 1;
  return [[], [1, 4, last - 5], integers(last - 6, last - 2)].map((hidden, index) => ({
    id: `${name} ${index}`,
    tokens,
    hidden,
    captured: [last, last - 2],
    scored: [last - 1, last],
    lensToken: tokens[2],
    attending: [last],
  }));
}

/** The worst relative error of any one layer at any site, and the worst differences in the rest. */
export function traceErrors(traces: Trace[], { cases }: KnockoutReference) {
  const worst = { layerError: 0, logProbabilityError: 0, rankError: 0, attentionError: 0 };
  const note = (name: keyof typeof worst, error: number) => (worst[name] = Math.max(worst[name], Math.abs(error)));
  for (const { inspection, trace: wanted } of cases) {
    const got = traces.find(({ id }) => id === inspection.id);
    if (!got) throw new Error(`There is no trace of ${inspection.id}.`);
    wanted.logProbabilities.forEach((value, index) => note('logProbabilityError', got.logProbabilities[index] - value));
    wanted.lens.forEach(({ rank, logProbability }, layer) => {
      note('rankError', got.lens[layer].rank - rank);
      note('logProbabilityError', got.lens[layer].logProbability - logProbability);
    });
    const shares = got.attention.flat(2).flatMap((head) => [...head]);
    floats(wanted.attention).forEach((share, index) => note('attentionError', shares[index] - share));
    for (const [index, sites] of wanted.activations.entries()) {
      for (const site of SITES) {
        const [actual, expected] = [Float32Array.from(got.activations[index][site]), floats(sites[site])];
        const width = expected.length / wanted.lens.length;
        for (let start = site === 'residual' ? 0 : width; start < expected.length; start += width) {
          note(
            'layerError',
            relativeError(actual.subarray(start, start + width), expected.subarray(start, start + width)),
          );
        }
      }
    }
  }
  return worst;
}
