import { expose } from 'comlink';
import { takeLock } from './locks';

/** Offers the API to a `workerLink`. A worker that dies sends no event, so it holds a lock for the link to watch. */
export function serve(api: object): void {
  expose(api);
  const lifeline = `lengthwise-worker ${Math.random()}`;
  void takeLock(lifeline).then(() => postMessage({ lifeline }));
}
