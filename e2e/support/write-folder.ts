import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export function writeFolder(path: string, files: Record<string, Uint8Array>): void {
  mkdirSync(path, { recursive: true });
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(path, name), bytes);
}
