import type { Plugin } from 'vite';

const JSON_SCHEMA = /zod[/\\]v4[/\\]core[/\\](json-schema-processors|to-json-schema)\.js$/;

/**
 * Every zod schema can turn itself into a JSON Schema, so a bundler keeps that code. The page never asks for one, and
 * it is 5 kB of the first screen. Each of its exports becomes a function that makes one that throws.
 */
export function withoutJsonSchema(): Plugin {
  return {
    name: 'without-json-schema',
    apply: 'build',
    transform(code, id) {
      if (!JSON_SCHEMA.test(id)) return undefined;
      const names = Array.from(code.matchAll(/^export (?:const|function) (\w+)/gm), ([, name]) => name);
      const absent = `const absent = () => () => { throw new Error('This build makes no JSON Schema.'); };`;
      return `${absent}\nexport { ${names.map((name) => `absent as ${name}`).join(', ')} };`;
    },
  };
}
