import { isLoopback } from '../inference/endpoint/address';
import { EndpointEngine } from '../inference/endpoint/endpoint-engine';
import type { Machine } from '../jobs/host';
import { localLink } from '../workers/link';

export interface KeyOptions {
  /** The user named the endpoint, and no file did. */
  isEndpointGiven?: boolean;
  apiKey?: string;
}

/** Asks the endpoint from this process. A file may come from anyone, so a remote host that one names gets no key. */
export async function endpointMachine(url: string, name: string, { isEndpointGiven, apiKey }: KeyOptions) {
  const undici = await import('undici');
  // The engine keeps its own time, and a proxy cannot reach this machine's loopback.
  const patient = { headersTimeout: 0, bodyTimeout: 0 };
  const dispatcher = isLoopback(url) ? new undici.Agent(patient) : new undici.EnvHttpProxyAgent(patient);
  const isTrusted = isEndpointGiven || isLoopback(url);
  const key = apiKey ?? (isTrusted ? process.env.OPENAI_API_KEY : undefined);
  const caller = {
    fetch: (address: string, init: object) =>
      undici.fetch(address, { ...init, dispatcher }) as unknown as Promise<Response>,
    keyAdvice: `Set OPENAI_API_KEY${isTrusted ? '' : ', and give --endpoint, since a host that a file names gets no key'}.`,
  };
  const machine: Machine = {
    openEngine: () => localLink(new EndpointEngine(caller), 'engine'),
    find: () => Promise.resolve({ source: { kind: 'endpoint', name, url, key } }),
  };
  return { ...machine, names: { model: name, adapter: '' }, close: () => dispatcher.destroy() };
}
