// What the names of GGUF and ONNX files tell, and which of them a tag picks.
import type { ModelFiles } from './files';

const SPLIT = /-\d{5}-of-(\d{5})(?=\.gguf$)/i;

/** transformers.js's names for the forms of an export, and how each one's files end. */
const ONNX_SUFFIXES = {
  q4: '_q4',
  q8: '_quantized',
  int8: '_int8',
  uint8: '_uint8',
  fp16: '_fp16',
  q4f16: '_q4f16',
  bnb4: '_bnb4',
  fp32: '',
};
export type OnnxType = keyof typeof ONNX_SUFFIXES;
const ONNX_FILE = /^(?:(onnx)\/)?(\w[\w-]*)\.onnx(_data(?:_\d+)?)?$/;

export function ggufFiles({ sizes }: Pick<ModelFiles, 'sizes'>): string[] {
  return [...sizes.keys()].filter((file) => /^[^.].*\.gguf$/i.test(file)).sort();
}

/** A GGUF file's name without its part number, its count of parts if it is split, and its type if the name tells it. */
export function readGgufName(file: string): { whole: string; parts?: number; label?: string } {
  const whole = file.replace(SPLIT, '');
  const label = /(?:^|[-._])([it]?q\d\w*|b?fp?\d\d)\.gguf$/i.exec(whole)?.[1].toUpperCase();
  return { whole, parts: Number(SPLIT.exec(file)?.[1]) || undefined, label };
}

export function onnxFiles({ sizes }: Pick<ModelFiles, 'sizes'>): string[] {
  return [...sizes.keys()].filter((file) => ONNX_FILE.test(file)).sort();
}

/** Of one of `onnxFiles`. A large graph has its weights in data files beside it. */
export function readOnnxName(file: string): { subfolder: string; graph: string; type: OnnxType; isData: boolean } {
  const [, subfolder = '', stem = '', data] = ONNX_FILE.exec(file) ?? [];
  const [type, suffix] = Object.entries(ONNX_SUFFIXES).find(([, ending]) => stem.endsWith(ending)) ?? ['fp32', ''];
  return {
    subfolder,
    graph: stem.slice(0, stem.length - suffix.length),
    type: type as OnnxType,
    isData: Boolean(data),
  };
}

/** Only the GGUF file that the tag names, by its type or by its name, with all its parts. Or only that form of an export. */
export function taggedFiles<Files extends ModelFiles>(files: Files, tag: string | undefined): Files {
  if (tag === undefined) return files;
  if (ggufFiles(files).length === 0 && onnxFiles(files).length > 0) return taggedOnnx(files, tag);
  const named = ggufFiles(files).map((file) => ({ file, ...readGgufName(file) }));
  const wanted = named.filter(({ whole, label }) => label === tag.toUpperCase() || whole === readGgufName(tag).whole);
  if (wanted.length === 0) {
    const others = [...new Set(named.map(({ whole, label }) => label ?? whole))];
    throw new Error(
      `It has no GGUF file ${tag}. ${others.length > 0 ? `It has ${others.join(', ')}.` : 'Leave out the tag.'}`,
    );
  }
  return { ...files, sizes: new Map([...files.sizes].filter(([file]) => wanted.some((entry) => entry.file === file))) };
}

function taggedOnnx<Files extends ModelFiles>(files: Files, tag: string): Files {
  const types = new Set<string>(onnxFiles(files).map((file) => readOnnxName(file).type));
  if (!types.has(tag.toLowerCase())) throw new Error(`It has no ONNX file ${tag}. It has ${[...types].join(', ')}.`);
  const isWanted = (file: string) =>
    ONNX_FILE.test(file) ? readOnnxName(file).type === tag.toLowerCase() : !file.includes('.safetensors');
  return { ...files, sizes: new Map([...files.sizes].filter(([file]) => isWanted(file))) };
}
