import { createXXHash64 } from 'hash-wasm';

/** Hashes all that a model is made of, as it is loaded. The order in which the parts come does not matter. */
export async function fingerprinter() {
  const hasher = await createXXHash64();
  const hashOf = (content: Uint8Array | string) => hasher.init().update(content).digest();
  const parts: string[] = [];
  return {
    add: (name: string, content: Uint8Array | string) => void parts.push(`${name} ${hashOf(content)}`),
    finish: () => hashOf(parts.sort().join('\n')),
  };
}
