export interface ListedModel {
  id: string;
  /** Its weights and tokenizer, so that the page can show the size before it asks the Hub anything. */
  downloadBytes: number;
}

/** The first is the default. */
export const LISTED_MODELS: readonly ListedModel[] = [
  { id: 'Qwen/Qwen2.5-0.5B-Instruct', downloadBytes: 995e6 },
  { id: 'HuggingFaceTB/SmolLM2-360M-Instruct', downloadBytes: 726e6 },
  { id: 'HuggingFaceTB/SmolLM2-135M-Instruct', downloadBytes: 271e6 },
];

export function listedModel(id: string): ListedModel | undefined {
  return LISTED_MODELS.find((model) => model.id === id);
}

/** A Hub id without its owner. */
export function shortName(model: string): string {
  return model.slice(model.lastIndexOf('/') + 1);
}
