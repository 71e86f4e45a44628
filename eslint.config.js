import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';
import { noImportCycle } from './plugins/no-import-cycle.js';

const BASICS = ['workers', 'stats', 'text'];
/** Each may import those after it, and everything in `CORE`. */
const LAYERS = ['figures', 'formats', 'lessons', 'jobs', 'analysis', 'experiments'];
const CORE = ['training', 'inference', 'model', 'compute', 'probes', 'tasks', ...BASICS];
/** What each folder of src may import besides itself. */
const MAY_IMPORT = {
  ui: [...LAYERS, ...CORE],
  cli: [...LAYERS, ...CORE, 'net'],
  library: ['cli', ...LAYERS, ...CORE],
  ...Object.fromEntries(LAYERS.map((layer, place) => [layer, [...LAYERS.slice(place + 1), ...CORE]])),
  training: ['inference', 'model', 'compute', 'tasks', ...BASICS],
  inference: ['model', 'compute', ...BASICS],
  model: ['compute', 'net', 'stats', 'text'],
  compute: BASICS,
  probes: ['compute', ...BASICS],
  tasks: ['net', 'stats', 'text'],
  net: [],
  workers: [],
  stats: [],
  text: [],
};
/** Packages that belong to one folder. */
const OWNERS = {
  svelte: 'ui',
  onnxruntime: 'compute',
  'node:': 'cli',
  playwright: 'cli',
};
const TESTS = ['**/*.test.ts', 'e2e/**'];

const importRules = Object.entries(MAY_IMPORT).map(([folder, allowed]) => {
  const folders = [...Object.keys(MAY_IMPORT), 'e2e', 'bench'].filter(
    (other) => other !== folder && !allowed.includes(other),
  );
  const packages = Object.keys(OWNERS).filter((name) => OWNERS[name] !== folder);
  const patterns = [
    {
      regex: `^\\.\\./(.*/)?(${folders.join('|')})/`,
      message: `${folder} may import only from: ${allowed.join(', ') || 'itself'}.`,
    },
    { regex: `^(${packages.join('|')})`, message: `This package is not for ${folder}.` },
  ];
  return {
    files: [`src/${folder}/**`],
    ignores: TESTS,
    rules: {
      'no-restricted-imports': ['error', { patterns }],
      ...(folder !== 'ui' && { 'no-restricted-globals': ['error', 'document', 'localStorage'] }),
    },
  };
});

export default defineConfig(
  { ignores: ['dist', 'test-results', '.venv', 'src/compute/simd/binaries.js', 'bench/peers/.cache'] },
  js.configs.recommended,
  ts.configs.strictTypeChecked,
  svelte.configs.recommended,
  {
    languageOptions: {
      globals: { ...globals.browser, ...globals.node },
      parserOptions: { projectService: true, extraFileExtensions: ['.svelte'] },
    },
    rules: {
      // A value import that only names a type would still pull its module into the first screen.
      '@typescript-eslint/consistent-type-imports': [
        'error',
        { fixStyle: 'separate-type-imports', disallowTypeAnnotations: false },
      ],
      '@typescript-eslint/no-import-type-side-effects': 'error',
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      // It is slow, and there are no enums.
      '@typescript-eslint/no-unsafe-enum-assignment': 'off',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
  // svelte-check types the components, and tests need no types.
  { files: ['**/*.js', '**/*.mjs', '**/*.svelte', ...TESTS], extends: [ts.configs.disableTypeChecked] },
  { files: ['static/service-worker.js'], languageOptions: { globals: globals.serviceworker } },
  // AssemblyScript inlines a call by wrapping it.
  { files: ['src/compute/simd/assembly/**'], rules: { '@typescript-eslint/no-confusing-void-expression': 'off' } },
  { files: TESTS, rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  importRules,
  {
    files: ['src/**'],
    ignores: TESTS,
    plugins: { local: { rules: { 'no-import-cycle': noImportCycle } } },
    rules: { 'local/no-import-cycle': 'error' },
  },
);
