import { serve } from '../workers/serve';
import { auditProbe } from './audit';
import type { Observation, Position, Target } from './curve';
import { fitCurves, rowsAt } from './fit-curves';
import { judgeAnswer } from './judge-answer';
import { fitTransfer } from './transfer';

/** By order, so that one that is sent again counts once. */
const observations = new Map<number, Observation>();

const probes = {
  add(added: Observation[]): void {
    for (const observation of added) observations.set(observation.order, observation);
  },
  all: () => [...observations.values()].sort((a, b) => a.order - b.order),
  fit: (layers: number, position: Position, targets: readonly Target[]) =>
    fitCurves(probes.all(), layers, position, targets),
  audit: (layers: number, position: Position) => auditProbe<Observation>(probes.all(), rowsAt(layers, position)),
  transfer(layers: number, position: Position, types: { type: number; name: string }[]) {
    const all = probes.all();
    const parts = types.map(({ type, name }) => ({
      name,
      items: all.filter(({ labels }) => labels.type === type),
    }));
    return fitTransfer<Observation>(parts, rowsAt(layers, position), 'auto');
  },
  judge(layers: number, position: Position, answer: Pick<Observation, 'activations' | 'group'>) {
    const source = rowsAt(layers, position);
    const others = probes.all().filter(({ group }) => group !== answer.group);
    return judgeAnswer<Observation>(others, source, (layer) => source.rowOf(answer, layer));
  },
};
export type ProbesApi = typeof probes;

serve(probes);
