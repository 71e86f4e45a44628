import type { DecodeRequest } from '../../inference/request';
import { seededRandom } from '../../stats/random';
import { termNames } from '../../tasks/premise-selection/terms';
import { presetExperiment } from '../../experiments/presets';
import { decodeRequest } from '../../experiments/requests';
import { firstItems } from '../../experiments/schedule';
import type { Experiment } from '../../experiments/experiment';

export interface Workload {
  name: string;
  /** The same seeded items every time, so that devices and programs can be compared. */
  requests(count: number): Promise<DecodeRequest[]>;
}

/** The first items that a run of the experiment would ask. */
export function experimentWorkload(name: string, experiment: Experiment): Workload {
  return {
    name,
    async requests(count) {
      return (await firstItems(experiment, count)).map((item) => decodeRequest(item, experiment));
    },
  };
}

const THINGS = ['apples', 'books', 'coins', 'marbles', 'stamps', 'shells'];

/** Each opens with a name of its own. */
function shortQuestions(count: number): DecodeRequest[] {
  const random = seededRandom('short questions');
  return termNames('pseudowords', count, random).map((word, index) => {
    const name = word[0].toUpperCase() + word.slice(1);
    const things = THINGS[index % THINGS.length];
    const first = random.int(2, 40);
    const second = random.int(2, 40);
    const text = `${name} has ${first} ${things} and finds ${second} more. How many does ${name} have now?\nAnswer:`;
    return { id: name, prompt: { text }, maxTokens: 16, stops: ['\n'] };
  });
}

export const WORKLOADS = {
  paper: experimentWorkload('Paper-size bases, free answers', presetExperiment('paper')),
  default: experimentWorkload('Default preset', presetExperiment()),
  questions: { name: 'Short questions, no shared prefix', requests: (count) => Promise.resolve(shortQuestions(count)) },
} satisfies Record<string, Workload>;
