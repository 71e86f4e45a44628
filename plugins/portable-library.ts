import { readdirSync, readFileSync } from 'node:fs';
import type { Plugin } from 'vite';

const RUNTIME_KINDS = ['mjs', 'wasm'];
const NEW_WORKER = /new Worker\(new URL\((['"])(.+?)\1, import\.meta\.url\), \{[^}]*\}\)/;

/** Lets the browser's library pass through any bundler: see src/library/browser.ts. It needs the app built first. */
export function portableLibrary(): Plugin {
  return {
    name: 'portable-library',
    enforce: 'pre',
    load(id) {
      if (id.endsWith('?base64'))
        return { code: `export default '${readFileSync(id.split('?')[0], 'base64')}'`, moduleType: 'js' };
      const kind = /ort-wasm.*\.(\w+)\?url$/.exec(id)?.[1];
      return kind && `export default JSON.parse(self.name)[${RUNTIME_KINDS.indexOf(kind)}]`;
    },
    transform(code, id) {
      const path = id.includes('/node_modules/') ? undefined : NEW_WORKER.exec(code)?.[2];
      return (
        path && `import InlineWorker from '${path}?worker&inline';\n${code.replace(NEW_WORKER, 'new InlineWorker()')}`
      );
    },
    renderChunk(code) {
      const files = readdirSync('dist/app/assets').filter((name) => name.startsWith('ort-wasm'));
      const urls = RUNTIME_KINDS.map(
        (kind) => `new URL('../app/assets/${files.find((name) => name.endsWith(kind)) ?? ''}', import.meta.url)`,
      );
      return code.replace('GPU_RUNTIME_URLS', `[${urls.join()}]`);
    },
  };
}
