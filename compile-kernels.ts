import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'vite';

const SOURCES = fileURLToPath(new URL('src/simd/assembly', import.meta.url));
const OUTPUT = join(SOURCES, '../binaries.js');

const FLAGS = [
  ...[
    '-O3',
    '--noAssert',
    '--runtime',
    'stub',
    '--enable',
    'simd,threads',
    '--disableWarning',
    '112',
    '--outFile',
    'kernels.wasm',
  ],
  ...['--importMemory', '--sharedMemory', '--initialMemory', '1', '--maximumMemory', '65536'],
];
/** A call in an inner loop makes V8 spill every sum, so all helpers without loops are inlined. */
const INLINED_SIZE = 200;

async function compile(features: string[]): Promise<string> {
  const { default: asc } = await import('assemblyscript/asc');
  const { default: binaryen } = await import('assemblyscript/binaryen');
  binaryen.setAlwaysInlineMaxSize(INLINED_SIZE);
  let binary = '';
  const { error, stderr } = await asc.main([join(SOURCES, 'index.ts'), ...FLAGS, ...features], {
    writeFile: (_, contents) => void (binary = Buffer.from(contents).toString('base64')),
  });
  if (error) throw new Error(`The kernels do not compile:\n${stderr.toString()}`);
  return binary;
}

/** Writes src/simd/binaries.js before a build, the dev server or the unit tests, if its sources have changed. */
export function compileKernels(): Plugin {
  return {
    name: 'compile-kernels',
    async config() {
      const changed = Math.max(...readdirSync(SOURCES).map((file) => statSync(join(SOURCES, file)).mtimeMs));
      if (existsSync(OUTPUT) && statSync(OUTPUT).mtimeMs > changed) return;
      const [relaxed, plain] = [await compile(['--enable', 'relaxed-simd']), await compile([])];
      writeFileSync(OUTPUT, `export const relaxed = '${relaxed}';\nexport const plain = '${plain}';\n`);
    },
  };
}
