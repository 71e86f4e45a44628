import * as z from 'zod';

const RULE = 'must be an address such as http://localhost:11434/v1';

/** It goes into files and links, so it may hold nothing that could be a key. */
export const endpointSchema = z
  .string(RULE)
  .trim()
  .refine((text) => /^https?:\/\//i.test(text) && URL.canParse(text), { error: RULE, abort: true })
  .refine(
    (text) => !/[?#]|^\w+:\/\/[^/]*@/.test(text),
    'must have no name, password or query in it, since it is saved with the results. Give the key apart',
  );

export const hostOf = (endpoint: string) => new URL(endpoint).host;

export const originOf = (endpoint: string) => new URL(endpoint).origin;

export const isLoopback = (endpoint: string) => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(endpoint).hostname);

/** People paste a server's bare address, or one of its routes, as often as its base. */
export function baseOf(endpoint: string): string {
  const { origin, pathname } = new URL(endpoint);
  return origin + (pathname.replace(/(\/chat)?\/(completions|models)\/*$|\/+$/, '') || '/v1');
}
