import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defaultClientConditions, type UserConfig } from 'vite';
import { defineConfig } from 'vitest/config';
import { compileKernels } from './plugins/compile-kernels.ts';
import { portableLibrary } from './plugins/portable-library.ts';
import { staticSite } from './plugins/static-site.ts';
import { withoutJsonSchema } from './plugins/without-json-schema.ts';
import manifest from './package.json' with { type: 'json' };

/** Threads need the page to be cross-origin isolated. */
const headers = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

const rolldownOptions = { checks: { bundlerTimings: false } };

const app: UserConfig = {
  // Relative addresses let the build work under any path.
  base: './',
  publicDir: 'static',
  plugins: [compileKernels(), svelte(), staticSite(), withoutJsonSchema()],
  // The runtime's loader and binary stay files of their own, fetched only for WebGPU.
  resolve: { conditions: [...defaultClientConditions, 'onnxruntime-web-use-extern-wasm'] },
  worker: { format: 'es', rolldownOptions },
  optimizeDeps: { exclude: ['onnxruntime-web', '@jitl/quickjs-wasmfile-release-sync'] },
  server: { headers },
  preview: { headers },
  build: {
    outDir: 'dist/app',
    target: 'es2023',
    chunkSizeWarningLimit: 2000,
    assetsInlineLimit: 0,
    // One file for the first screen loads sooner than thirty, and lets no-eval.ts run before any schema is made.
    rolldownOptions: {
      ...rolldownOptions,
      output: { codeSplitting: { groups: [{ name: 'first-screen', tags: ['$initial'] }] } },
    },
  },
};

const cli: UserConfig = {
  publicDir: false,
  ssr: { noExternal: true, external: Object.keys(manifest.dependencies) },
  build: {
    outDir: 'dist/cli',
    target: 'node20',
    rolldownOptions: {
      ...rolldownOptions,
      input: {
        main: 'src/cli/main.ts',
        helper: 'src/cli/helper.worker.ts',
        engine: 'src/cli/engine.worker.ts',
        library: 'src/library/node.ts',
      },
      output: { chunkFileNames: '[name]-[hash].js' },
    },
  },
};

const library: UserConfig = {
  publicDir: false,
  plugins: [portableLibrary()],
  resolve: app.resolve,
  worker: {
    format: 'es',
    plugins: () => [portableLibrary()],
    rolldownOptions: { ...rolldownOptions, output: { codeSplitting: false } },
  },
  build: {
    outDir: 'dist/library',
    target: 'es2023',
    lib: { entry: 'src/library/browser.ts', formats: ['es'], fileName: 'browser' },
    rolldownOptions,
  },
};

export default defineConfig(({ isSsrBuild, mode }) => ({
  ...(isSsrBuild ? cli : mode === 'library' ? library : app),
  test: {
    include: ['src/**/*.test.ts'],
    setupFiles: 'e2e/support/setup.ts',
    testTimeout: 60_000,
    isolate: false,
    // The numeric tests otherwise spend much of their time collecting garbage.
    execArgv: ['--max-semi-space-size=128'],
    maxWorkers: '100%',
  },
}));
