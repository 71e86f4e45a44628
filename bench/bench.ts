import { dispatch } from './dispatch';
import { benchTraining } from './training';

await dispatch('bench', { training: benchTraining });
