import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cachedSnapshot } from '../../src/cli/hub-cache';
import type { ModelFolder } from '../../src/cli/model-folder';
import { shortName } from '../../src/experiments/models/listed';
import { messageOf } from '../../src/text/errors';
import { PYTHON } from '../python';

export const PEERS = fileURLToPath(new URL('../peers', import.meta.url));
const CACHE = join(PEERS, '.cache');

export interface Exports {
  /** It holds the folder `onnx` and the file `model.gguf`. */
  path: string;
  origins: { onnx: string; gguf: string };
}

const run = (program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd: PEERS, stdio: ['ignore', 2, 2] });

/** The exporter needs an older transformers than the references do, so it has an environment of its own. */
function exportWithPython(kind: 'onnx' | 'gguf', folder: ModelFolder, bits: number, out: string): void {
  const python = join(CACHE, 'python', process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');
  if (!existsSync(python)) run(PYTHON, '-m', 'venv', join(CACHE, 'python'));
  run(python, '-m', 'pip', 'install', '--quiet', '-r', 'requirements.txt');
  run(python, 'export.py', kind, folder.path, String(bits), `${out}.partial`);
  renameSync(`${out}.partial`, out);
}

/** The named repository's matching files, or undefined if they cannot be had. */
async function published(id: string, wanted: RegExp, needed: RegExp): Promise<string | undefined> {
  const pick = ({ sizes }: { sizes: Map<string, number> }) => {
    const files = [...sizes.keys()].filter((file) => wanted.test(file) || needed.test(file));
    if (!files.some((file) => needed.test(file))) throw new Error('It has no file of this bit width.');
    return Promise.resolve({ files });
  };
  try {
    const { path, sizes } = await cachedSnapshot(id, pick, () => undefined);
    const gguf = [...sizes.keys()].find((file) => needed.test(file) && file.endsWith('.gguf'));
    return join(path, gguf ?? '');
  } catch (error) {
    console.error(`${id} is not used: ${messageOf(error)}`);
    return undefined;
  }
}

/** Installs the peers, and gives each the publisher's export of the model, or else one made with its own tools. */
export async function provision(folder: ModelFolder, bits: number): Promise<Exports> {
  run('npm', 'install', '--ignore-scripts', '--no-package-lock', '--no-audit', '--no-fund', '--silent');
  const path = join(CACHE, `${folder.name.replace('/', '--')}-${bits}`);
  mkdirSync(path, { recursive: true });
  const obtain = async (kind: 'onnx' | 'gguf', ids: string[], wanted: RegExp, needed: RegExp) => {
    const [link, made] = [kind === 'onnx' ? 'onnx' : 'model.gguf', `made.${kind}`].map((name) => join(path, name));
    rmSync(link, { force: true });
    for (const id of folder.revision ? ids : []) {
      const found = await published(id, wanted, needed);
      if (!found) continue;
      symlinkSync(found, link);
      return id;
    }
    if (!existsSync(made)) exportWithPython(kind, folder, bits, made);
    symlinkSync(made, link);
    return 'exported here';
  };
  const onnxIds = [`onnx-community/${shortName(folder.name)}`, folder.name];
  const onnxFile = new RegExp(`^onnx/model_${bits === 8 ? 'quantized' : 'q4'}\\.onnx`);
  const origins = {
    onnx: await obtain('onnx', onnxIds, /\.(json|jinja)$/, onnxFile),
    gguf: await obtain('gguf', [`${folder.name}-GGUF`], /^$/, new RegExp(`q${bits}_0\\.gguf$`, 'i')),
  };
  return { path, origins };
}
