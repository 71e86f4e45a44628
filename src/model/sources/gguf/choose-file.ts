import type { Bits } from '../../../compute/matrix';
import { groupBy } from '../../../stats/series';
import type { ModelFiles } from '../files';
import { ggufFiles, readGgufName } from '../file-names';

const FLOATS = ['F16', 'FP16', 'BF16', 'F32'];
/** Finest first. */
const COARSE = 'Q6_K Q5_K_M Q5_K_S Q5_1 Q5_0 Q4_K_M Q4_K_S Q4_1 IQ4_NL IQ4_XS Q4_0 Q3_K_L Q3_K_M Q3_K_S Q2_K'.split(
  ' ',
);
/** For each bit width: the smallest file that has that many, and then the finest that has fewer. */
const PREFERRED: Record<Bits, string[]> = {
  4: ['Q4_0', 'Q8_0', ...FLOATS, 'Q4_K_M', ...COARSE],
  8: ['Q8_0', ...FLOATS, ...COARSE],
  32: FLOATS,
};

export const TYPES_READ = 'Floats, Q4_0 to Q8_0, the K-quants and IQ4 are read.';

/** The file for that bit width, or the parts that it is split into. */
export function chooseParts(files: ModelFiles, bits: Bits): string[] {
  const models = [...groupBy(ggufFiles(files), (file) => readGgufName(file).whole)];
  const labelOf = (name: string) => readGgufName(name).label;
  // A lone file is judged by its tensors.
  const [, parts] =
    PREFERRED[bits].flatMap((label) => models.filter(([name]) => labelOf(name) === label)).at(0) ??
    (models.length === 1 ? models[0] : []);
  if (!parts) {
    const labels = [...new Set(models.map(([name]) => labelOf(name) ?? name))].join(', ');
    const advice = bits === 32 ? 'Choose 8 bits.' : `Name one of them. ${TYPES_READ}`;
    throw new Error(`It has no GGUF file for ${bits} bits, among ${labels}. ${advice}`);
  }
  const split = parts.filter((file) => readGgufName(file).parts);
  if (split.length < parts.length) return parts.filter((file) => !split.includes(file));
  const { parts: count = 0 } = readGgufName(split[0]);
  if (split.length !== count) throw new Error(`${split[0]} is one of ${count} parts, and ${split.length} are there.`);
  return split;
}
