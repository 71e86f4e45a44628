import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'vite';

const SOURCES = fileURLToPath(new URL('../src/compute/simd/assembly', import.meta.url));
const OUTPUT = join(SOURCES, '../binaries.js');

const FLAGS = `-O3 --noAssert --runtime stub --enable simd,threads --disableWarning 112
  --importMemory --sharedMemory --initialMemory 1 --maximumMemory 65536`.split(/\s+/);

/** The compiler runs as a program: imported, its type declarations would change the standard library's. */
function compile(...features: string[]): string {
  const compiler = createRequire(import.meta.url).resolve('assemblyscript/bin/asc.js');
  const binary = join(SOURCES, '../kernels.wasm');
  execFileSync(process.execPath, [compiler, 'index.ts', ...FLAGS, ...features, '--outFile', binary], {
    cwd: SOURCES,
    stdio: 'inherit',
  });
  const text = readFileSync(binary).toString('base64');
  rmSync(binary);
  return text;
}

/** Writes src/compute/simd/binaries.js before a build, the dev server or the unit tests, if its sources have changed. */
export function compileKernels(): Plugin {
  return {
    name: 'compile-kernels',
    config() {
      const changed = Math.max(...readdirSync(SOURCES).map((file) => statSync(join(SOURCES, file)).mtimeMs));
      if (existsSync(OUTPUT) && statSync(OUTPUT).mtimeMs > changed) return;
      const [relaxed, plain] = [compile('--enable', 'relaxed-simd'), compile()];
      writeFileSync(OUTPUT, `export const relaxed = '${relaxed}';\nexport const plain = '${plain}';\n`);
    },
  };
}
