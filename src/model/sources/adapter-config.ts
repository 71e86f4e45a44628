import * as z from 'zod';
import { parseJson } from '../documents';
import { readText, type ModelFiles } from './files';

export const ADAPTER_CONFIG = 'adapter_config.json';
export const ADAPTER_WEIGHTS = 'adapter_model.safetensors';

const indices = z.array(z.int().nonnegative());
const configSchema = z.looseObject({
  peft_type: z.string(),
  base_model_name_or_path: z.string().nullish(),
  lora_alpha: z.number().default(8),
  alpha_pattern: z.record(z.string(), z.number()).nullish(),
  use_rslora: z.boolean().nullish(),
  modules_to_save: z.array(z.string()).nullish(),
  ensure_weight_tying: z.boolean().nullish(),
  trainable_token_indices: z.union([indices, z.record(z.string(), indices)]).nullish(),
  init_lora_weights: z.union([z.boolean(), z.string()]).nullish(),
});
export type AdapterConfig = z.infer<typeof configSchema>;

/** Each changes what the adapter computes. */
const VARIANTS = [
  'use_dora',
  'use_qalora',
  'lora_bias',
  'layer_replication',
  'alora_invocation_tokens',
  'target_parameters',
];
/** These start by changing the base weights, so the adapter does not fit the published ones. */
const REWRITES_BASE = /^(pissa|olora|corda|loftq|lora_ga)/;
const MLX_FIELDS = ['fine_tune_type', 'lora_parameters', 'lora_layers'];

/** A merged model may still have its adapter beside it. */
export function isAdapter({ sizes }: Pick<ModelFiles, 'sizes'>): boolean {
  return sizes.has(ADAPTER_CONFIG) && ![...sizes.keys()].some((name) => name.startsWith('model.safetensors'));
}

/** Throws for anything but plain LoRA. */
export async function readAdapterConfig(files: ModelFiles): Promise<AdapterConfig> {
  if (!files.sizes.has(ADAPTER_CONFIG)) throw new Error(`It has no ${ADAPTER_CONFIG}, so it is not a PEFT adapter.`);
  const text = await readText(files, ADAPTER_CONFIG);
  const fields = parseJson(ADAPTER_CONFIG, text, z.looseObject({}));
  if (!('peft_type' in fields) && MLX_FIELDS.some((field) => field in fields))
    throw new Error(
      'It is an MLX adapter. Fuse it into its model with "mlx_lm.fuse --dequantize", and load that folder.',
    );
  const config = parseJson(ADAPTER_CONFIG, text, configSchema);
  const isSet = (value: unknown) => (Array.isArray(value) ? value.length > 0 : Boolean(value));
  const variant =
    (config.peft_type !== 'LORA' ? config.peft_type : undefined) ??
    VARIANTS.find((name) => isSet(config[name])) ??
    REWRITES_BASE.exec(String(config.init_lora_weights))?.[0];
  if (variant) {
    throw new Error(`It uses ${variant}, and only plain LoRA is read. Merge it with merge_and_unload, and load that.`);
  }
  return config;
}

/** What multiplies a module's two matrices. A pattern's key is a regular expression for the end of the module's name. */
export function loraScale(
  { lora_alpha, alpha_pattern, use_rslora }: AdapterConfig,
  module: string,
  rank: number,
): number {
  const matching = Object.entries(alpha_pattern ?? {}).find(([key]) => new RegExp(`^(.*\\.)?(${key})$`).test(module));
  return (matching?.[1] ?? lora_alpha) / (use_rslora ? Math.sqrt(rank) : rank);
}
