import { transfer } from 'comlink';
import { serve } from '../workers/serve';
import { openShard, type Shard, type ShardPlan } from './shard';

let shard: Shard | undefined;

const api = {
  async open(plan: ShardPlan): Promise<void> {
    shard = await openShard(plan);
  },
  async gradient(...request: Parameters<Shard>) {
    if (!shard) throw new Error('The shard is not open.');
    const gradient = await shard(...request);
    return transfer(gradient, [gradient.values.buffer]);
  },
};
export type ShardApi = typeof api;

serve(api);
