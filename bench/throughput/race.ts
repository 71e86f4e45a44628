import type { DecodeRequest } from '../../src/inference/request';
import { speedOf, type Speed, type Timing } from '../../src/jobs/timing/speed';
import { integers, sum } from '../../src/stats/series';
import { answerOurs, type OurAnswers } from '../page-engine';
import type { Tab } from '../tabs';
import type { Peer, PeerItem } from './contenders';

export interface Row extends Speed {
  name: string;
  /** How many it was timed on. */
  items: number;
  promptTokensPerItem: number;
  answerTokensPerItem: number;
  answerTokens: number;
  peakBytes: number;
  /** How many answers are ours, letter for letter. A peer cannot follow our grammars, so those are not compared. */
  sameAnswers?: number;
  /** Our items a minute, just before and after it, over its. */
  ratio: number;
}

type Item = PeerItem & { promptTokens: number; ourText: string };

function total(timings: Timing[]): Timing {
  const of = (key: keyof Timing) => sum(timings.map((timing) => timing[key]));
  return {
    items: of('items'),
    seconds: of('seconds'),
    secondsToFirst: timings[0].secondsToFirst,
    promptTokens: of('promptTokens'),
    promptSeconds: of('promptSeconds'),
    answerTokens: of('answerTokens'),
    answerSeconds: of('answerSeconds'),
  };
}

function beforeStops(text: string, stops: string[]): string {
  return stops.reduce((kept, stop) => kept.split(stop)[0], text).trim();
}

async function timeCall(peer: Peer, items: Item[]) {
  const start = performance.now();
  const { answers, promptShare } = await peer.answer(items);
  const seconds = (performance.now() - start) / 1000;
  const uneven = answers.findIndex(({ tokens }, index) => items[index].ignoresEnd && tokens !== items[index].maxTokens);
  if (uneven >= 0)
    throw new Error(`${peer.name} wrote ${answers[uneven].tokens} of ${items[uneven].maxTokens} tokens.`);
  const timing: Timing = {
    items: items.length,
    seconds,
    secondsToFirst: seconds,
    promptTokens: sum(items.map(({ promptTokens }) => promptTokens)),
    promptSeconds: promptShare * seconds,
    answerTokens: sum(answers.map(({ tokens }) => tokens)),
    answerSeconds: (1 - promptShare) * seconds,
  };
  const same = answers.filter(({ text }, index) => beforeStops(text, items[index].stops) === items[index].ourText);
  return { timing, same: same.length };
}

/**
 * A slow peer is timed on every `stride`th item in order of the answers' limits, so that the sample has its share of long
 * ones. Each finds the prompt cache that the item before it would have left.
 */
async function timePeer(peer: Peer, items: Item[], stride: number) {
  const every = peer.isSlow ? stride : 1;
  const places = [...items.keys()]
    .sort((a, b) => items[a].maxTokens - items[b].maxTokens)
    .filter((_, rank) => rank % every === every >> 1)
    .sort((a, b) => a - b);
  const size = Math.min(peer.itemsInCall, places.length);
  const calls = [];
  for (const call of integers(0, Math.ceil(places.length / size) - 1)) {
    const taken = places.slice(call * size, (call + 1) * size);
    if (every > 1 && peer.cachesPrompts && taken[0] > 0) await peer.answer([{ ...items[taken[0] - 1], maxTokens: 1 }]);
    calls.push(
      await timeCall(
        peer,
        taken.map((place) => items[place]),
      ),
    );
  }
  return { timing: total(calls.map(({ timing }) => timing)), same: sum(calls.map(({ same }) => same)) };
}

/** We answer all the items from an empty cache before and after each peer, so that a drift in speed evens out. */
export async function race(tab: Tab, peers: Peer[], requests: DecodeRequest[], stride: number) {
  const ours: OurAnswers[] = [await answerOurs(tab.page, requests)];
  const [{ answers }] = ours;
  const items = requests.map(({ maxTokens, stops, grammar, ignoresEnd = false }, index): Item => {
    const { prompt, promptTokens, text } = answers[index];
    return { prompt, promptTokens, maxTokens, ignoresEnd, stops: stops ?? grammar?.endings ?? [], ourText: text };
  });
  const theirs = [];
  for (const peer of peers) {
    const timed = await timePeer(peer, items, stride);
    ours.push(await answerOurs(tab.page, requests));
    theirs.push({ peer, ...timed, around: total(ours.slice(-2).map(({ timing }) => timing)) });
  }

  const ourTiming = total(ours.map(({ timing }) => timing));
  const rowOf = (name: string, timing: Timing, peakBytes: number, around = ourTiming): Row => ({
    name,
    ...speedOf(timing),
    items: timing.items,
    promptTokensPerItem: timing.promptTokens / timing.items,
    answerTokensPerItem: timing.answerTokens / timing.items,
    answerTokens: timing.answerTokens,
    peakBytes,
    ratio: speedOf(around).itemsPerMinute / speedOf(timing).itemsPerMinute,
  });
  const rows = theirs.map(({ peer, timing, same, around }) => ({
    ...rowOf(peer.name, timing, peer.peakBytes(), around),
    sameAnswers: requests[0].grammar ? undefined : same,
  }));
  const own: Row = {
    ...rowOf('Lengthwise', ourTiming, tab.memory().peak),
    items: requests.length,
    answerTokens: ours[0].timing.answerTokens,
  };
  return { rows: [own, ...rows], answers, effort: ours[0].effort };
}
