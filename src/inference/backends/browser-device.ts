import { deviceMemoryBytes, findAdapter } from '../../compute/gpu/adapter';
import { threadsFor } from './backend';

/** What the browser has, for any engine. */
export function browserDevice() {
  return {
    threads: threadsFor(navigator.hardwareConcurrency),
    isolated: crossOriginIsolated,
    memoryBytes: deviceMemoryBytes(),
    findAdapter,
  };
}
