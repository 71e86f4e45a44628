import { JobBoard } from './job-board';

onmessage = ({ data }: MessageEvent<ConstructorParameters<typeof JobBoard>>) => new JobBoard(...data).help();
