/** Changes to the Qwen2 fixture's config. The first is as Qwen's model card has it. */
export const YARN_CASES = {
  'yarn-card': {
    max_position_embeddings: 64,
    rope_theta: 1e6,
    rope_parameters: undefined,
    rope_scaling: { type: 'yarn', factor: 4, original_max_position_embeddings: 64 },
  },
  'yarn-tuned': {
    rope_parameters: {
      rope_type: 'yarn',
      rope_theta: 1e4,
      factor: 8,
      original_max_position_embeddings: 512,
      beta_fast: 16,
      beta_slow: 2,
      mscale: 2,
      mscale_all_dim: 0.5,
      truncate: false,
    },
  },
};
