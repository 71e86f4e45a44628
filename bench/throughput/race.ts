import type { DecodeRequest } from '../../src/engine/decoding/request';
import { speedOf, type Speed, type Timing } from '../../src/experiment/speed';
import { integers, sum } from '../../src/stats/series';
import type { Tab } from '../tabs';
import { answerOurs, type OurAnswers } from '../page-engine';
import type { Peer, PeerItem } from './contenders';

const OUR_TURNS = 2;

export interface Row extends Speed {
  name: string;
  answerTokens: number;
  peakBytes: number;
  /** How many answers are ours, letter for letter. A peer cannot follow our grammars, so those are not compared. */
  sameAnswers?: number;
  /** Our items a minute over its. */
  ratio: number;
}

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

async function timePeer(peer: Peer, items: (PeerItem & { promptTokens: number })[]) {
  const start = performance.now();
  const { answers, promptSeconds } = await peer.answer(items);
  const seconds = (performance.now() - start) / 1000;
  const timing: Timing = {
    items: items.length,
    seconds,
    secondsToFirst: seconds,
    promptTokens: sum(items.map(({ promptTokens }) => promptTokens)),
    promptSeconds,
    answerTokens: sum(answers.map(({ tokens }) => tokens)),
    answerSeconds: seconds - promptSeconds,
  };
  return { timing, texts: answers.map(({ text }, index) => beforeStops(text, items[index].stops)) };
}

/**
 * Every contender answers the same items. In each round each peer answers its next share. Between rounds we answer
 * them all from an empty cache, twice, so that a machine whose speed drifts slows all alike.
 */
export async function race(tab: Tab, peers: Peer[], requests: DecodeRequest[], rounds: number) {
  const ours: OurAnswers[] = [];
  const theirs = peers.map((): Awaited<ReturnType<typeof timePeer>>[] => []);
  for (const round of integers(0, rounds - 1)) {
    if (round % Math.ceil(rounds / OUR_TURNS) === 0) ours.push(await answerOurs(tab.page, requests));
    const items = requests
      .map(({ maxTokens, stops, grammar }, index) => {
        const { prompt, promptTokens } = ours[0].answers[index];
        return { prompt, promptTokens, maxTokens, stops: stops ?? grammar?.endings ?? [] };
      })
      .slice((round * requests.length) / rounds, ((round + 1) * requests.length) / rounds);
    for (const [index, peer] of peers.entries()) {
      for (const call of peer.batches ? [items] : items.map((item) => [item])) {
        theirs[index].push(await timePeer(peer, call));
      }
    }
  }

  const [{ answers, timing }] = ours;
  const speed = speedOf(total(ours.map((round) => round.timing)));
  const rows: Row[] = peers.map((peer, index) => {
    const all = total(theirs[index].map((call) => call.timing));
    const same = theirs[index].flatMap(({ texts }) => texts).filter((text, item) => text === answers[item].text);
    return {
      name: peer.name,
      ...speedOf(all),
      answerTokens: all.answerTokens,
      peakBytes: peer.peakBytes(),
      sameAnswers: requests[0].grammar ? undefined : same.length,
      ratio: speed.itemsPerMinute / speedOf(all).itemsPerMinute,
    };
  });
  const own = {
    name: 'Lengthwise',
    ...speed,
    answerTokens: timing.answerTokens,
    peakBytes: tab.memory().peak,
    ratio: 1,
  };
  return { rows: [own, ...rows] as Row[], answers };
}
