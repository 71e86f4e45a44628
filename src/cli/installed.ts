import { fileURLToPath } from 'node:url';

/** The package's own files. The built command is two folders down, as this source is. */
const inPackage = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const APP_DIRECTORY = inPackage('dist/app');
export const MODELS_DIRECTORY = inPackage('models');
export const HELPER_SCRIPT = inPackage('dist/cli/helper.js');
export const ENGINE_SCRIPT = inPackage('dist/cli/engine.js');
