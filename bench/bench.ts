import { dispatch } from './dispatch';
import { benchProbes } from './probe-speed';
import { benchThroughput } from './throughput/throughput';
import { benchTraining } from './training';

await dispatch('bench', { throughput: benchThroughput, probes: benchProbes, training: benchTraining });
