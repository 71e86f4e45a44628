import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export function fixture(path: string): string {
  return join(ROOT, 'e2e/fixtures', path);
}

export function readFixture(path: string): unknown {
  return JSON.parse(readFileSync(fixture(path), 'utf8'));
}

export function folderFiles(folder: string): Record<string, Buffer<ArrayBuffer>> {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const files = names.filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name.replace('\\', '/'), readFileSync(join(folder, name))]));
}

export function withJsonChanges(files: Record<string, Buffer<ArrayBuffer>>, name: string, changes: object) {
  return { ...files, [name]: Buffer.from(JSON.stringify({ ...JSON.parse(String(files[name])), ...changes })) };
}

/** A fixture checkpoint's files, with changes to its config if any are given. */
export function checkpointFiles(family = 'qwen2', config?: object): Record<string, Buffer<ArrayBuffer>> {
  const files = folderFiles(fixture(`models/${family}`));
  return config ? withJsonChanges(files, 'config.json', config) : files;
}

/** The Qwen2 fixture with a NaN in its last weight. */
export function checkpointWithNaN(): Record<string, Buffer<ArrayBuffer>> {
  const files = checkpointFiles();
  const weights = files['model.safetensors'];
  weights.writeUInt16LE(0x7fc0, weights.length - 2);
  return files;
}

export function parseLines(text: string): unknown[] {
  return text
    .trim()
    .split('\n')
    .map((line): unknown => JSON.parse(line));
}

/** The path of published data, which is not part of this repository, if it is there. */
export function sharedData(name: string): string | undefined {
  const path = join(process.env.LENGTHWISE_DATA ?? join(ROOT, '../shared/data'), name);
  return existsSync(path) ? path : undefined;
}

/** The paper's items and answers. */
export function publishedData(file: string): unknown[] | undefined {
  const path = sharedData(`premise-selection/${file}`);
  return path ? parseLines(readFileSync(path, 'utf8')) : undefined;
}
