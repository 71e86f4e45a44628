import { parentPort } from 'node:worker_threads';
import { JobBoard } from '../compute/simd/job-board';

parentPort?.once('message', (given: ConstructorParameters<typeof JobBoard>) => new JobBoard(...given).help());
