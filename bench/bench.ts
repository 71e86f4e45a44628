import { dispatch } from './dispatch';
import { benchCapture } from './engine-costs';
import { benchProbes } from './probe-speed';
import { benchScale } from './scale';
import { benchThroughput } from './throughput/throughput';
import { benchTraining } from './training';

await dispatch('bench', {
  throughput: benchThroughput,
  probes: benchProbes,
  capture: benchCapture,
  scale: benchScale,
  training: benchTraining,
});
