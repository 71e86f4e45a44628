// The published rules pass over imports of types, and most cycles here have begun with one.
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import ts from 'typescript';

const importsByFile = new Map();

function importsOf(file) {
  if (!importsByFile.has(file)) {
    const names = ts.preProcessFile(readFileSync(file, 'utf8')).importedFiles.map(({ fileName }) => fileName);
    const paths = names.filter((name) => name.startsWith('.')).map((name) => join(dirname(file), name));
    importsByFile.set(
      file,
      paths.flatMap((path) => [`${path}.ts`, path].find(existsSync) ?? []),
    );
  }
  return importsByFile.get(file);
}

/** The shortest chain of imports that leads from the file back to it. */
function cycleThrough(file) {
  const chains = new Map([[file, [file]]]);
  for (const [last, chain] of chains) {
    for (const next of importsOf(last)) {
      if (next === file) return [...chain, file];
      if (!chains.has(next)) chains.set(next, [...chain, next]);
    }
  }
}

export const noImportCycle = {
  create: (context) => ({
    Program(node) {
      const cycle = cycleThrough(context.filename)?.map((file) => basename(file));
      if (cycle) context.report({ node, message: `These import each other: ${cycle.join(' → ')}.` });
    },
  }),
};
