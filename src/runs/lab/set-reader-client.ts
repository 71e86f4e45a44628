import { proxy } from 'comlink';
import type { QuestionHosts } from '../../tasks/questions/download';
import type { PresetId } from '../../tasks/questions/presets';
import { WorkerLink } from '../../workers/worker-link';
import type { ReadSet, SetReader } from './set-reader';

export function openSetReader(): WorkerLink<SetReader> {
  const worker = new Worker(new URL('./set-reader.worker.ts', import.meta.url), { type: 'module' });
  return new WorkerLink<SetReader>(worker, 'file');
}

export function downloadSet(
  id: PresetId,
  hosts: QuestionHosts | undefined,
  onProgress: (line: string) => void,
  signal: AbortSignal,
): Promise<ReadSet> {
  const reader = openSetReader();
  signal.addEventListener('abort', () => reader.close());
  return reader.call((remote) => remote.download(id, hosts, proxy(onProgress))).finally(() => reader.close());
}
