import { writeRandomCheckpoint } from '../e2e/support/random-checkpoint';
import { LISTED_MODELS, listedModel } from '../src/experiments/models/listed';

/** In the shape of a listed Qwen2.5, to try sizes whose real weights are not at hand. */
export function writeRandomModel([id = '', out = '', tokenizer]: string[]): Promise<void> {
  const architecture = id.startsWith('Qwen/Qwen2.5') ? listedModel(id)?.architecture : undefined;
  if (!architecture || !out)
    throw new Error(`Give a Qwen2.5 id, such as ${LISTED_MODELS[0].id}, and a folder to write.`);
  writeRandomCheckpoint(architecture, out, tokenizer);
  return Promise.resolve();
}
