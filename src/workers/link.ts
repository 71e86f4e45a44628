import { proxy, wrap } from 'comlink';
import { Interruption } from './interruption';
import { whenFreed } from './locks';

/** An object's methods, wherever it lives. Closing it stops its work at once, and frees it. */
export type Link<Api> = {
  [Name in Exclude<keyof Api, 'close'>]: Api[Name] extends (...given: infer Given) => infer Made
    ? (...given: Given) => Promise<Awaited<Made>>
    : never;
} & { close(): void };

export type Methods = Record<string, (...given: unknown[]) => unknown>;

/** `fail` rejects every call, now and later. Without it, a call to something that has died would wait for ever. */
export function linkOver<Api>(name: string, call: (method: string, given: unknown[]) => unknown, end: () => unknown) {
  const waiting = new Set<(error: Error) => void>();
  let failure: Error | undefined;
  const fail = (error: Error) => {
    failure ??= error;
    for (const reject of waiting) reject(failure);
  };
  const send = (method: string, ...given: unknown[]) =>
    new Promise((resolve, reject) => {
      if (failure) throw failure;
      const reply = Promise.resolve(call(method, given));
      waiting.add(reject);
      void reply.then(resolve, reject).finally(() => waiting.delete(reject));
    });
  const close = () => {
    end();
    fail(new Error(`The ${name} was closed.`));
  };
  // With a `then`, it would pass for a promise.
  const methodOf = (key: string | symbol) =>
    key === 'close' ? close : typeof key === 'string' && key !== 'then' ? send.bind(undefined, key) : undefined;
  return { link: new Proxy({}, { get: (_, key) => methodOf(key) }) as Link<Api>, fail };
}

/** To what the worker serves. Comlink alone does not notice a worker that dies. */
export function workerLink<Api>(worker: Worker, name: string): Link<Api> {
  const remote = wrap(worker) as unknown as Methods;
  const sendable = (value: unknown) => (typeof value === 'function' ? proxy(value) : value);
  const { link, fail } = linkOver<Api>(
    `${name} worker`,
    (method, given) => remote[method](...given.map(sendable)),
    () => worker.terminate(),
  );
  const stopped = (cause: string) =>
    fail(new Interruption(`The ${name} worker stopped (${cause}). Try again, or reload the page.`));
  worker.addEventListener('error', ({ message }) => stopped(message || 'its script did not load'));
  worker.addEventListener('message', ({ data }: MessageEvent<{ lifeline?: string }>) => {
    if (data.lifeline) whenFreed(data.lifeline, () => stopped('it ended without a word'));
  });
  return link;
}

/** To an object of this thread. Each call lets timers and signals have a turn first, as one to a worker would. */
export function localLink<Api extends object>(api: Api, name: string): Link<Api> {
  const call = async (method: string, given: unknown[]) => {
    await new Promise((resolve) => setTimeout(resolve));
    return (api as Methods)[method](...given);
  };
  return linkOver<Api>(name, call, () => (api as Partial<Methods>).close?.()).link;
}
