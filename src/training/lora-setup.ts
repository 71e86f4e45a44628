import { weight } from '../compute/matrix';
import { ADAPTER_CONFIG, ADAPTER_WEIGHTS } from '../model/sources/adapter-config';
import { safetensorsFile } from '../model/sources/safetensors';
import { baseMetadata, type TunedBase } from '../model/sources/tuned-base';
import type { Tokenizer } from '../model/tokenizer';
import { blockOf, type Layout } from '../model/weights';
import { integers } from '../stats/series';
import { TASKS } from '../tasks/registry';
import {
  drawWeights,
  exampleOf,
  jsonText,
  slotsOf,
  tensorsOf,
  textFiles,
  type TrainingSetup,
  type Example,
} from './setup';
import { stepsOf, TrainingItems, TUNING_FILE, examplesAt, type TuningRecipe } from './tuning';

export interface AdapterBase {
  tuned: TunedBase;
  /** The name that Python's tools load it by. */
  original: string;
}

/** A LoRA adapter, taught the gold answer of each query. Its alpha is its rank, so nothing scales it. */
export class LoraSetup implements TrainingSetup {
  readonly slots;
  readonly schedule;
  readonly divergence = { steps: 5, safeRate: 0.001 };
  private readonly items;

  constructor(
    private readonly recipe: TuningRecipe,
    private readonly layout: Layout,
    private readonly tokenizer: Tokenizer,
    private readonly base: AdapterBase,
  ) {
    this.slots = slotsOf((layout.trained ?? []).map((name) => [name, weight(layout.shapes, name)]));
    this.schedule = { learningRate: recipe.learningRate, steps: stepsOf(recipe), weightDecay: 0 };
    this.items = new TrainingItems(recipe);
  }

  initialWeights(): Float32Array<ArrayBuffer> {
    return drawWeights(this.slots, this.recipe.seed);
  }

  examples(step: number): Example[] {
    const { recipe, tokenizer, items } = this;
    const { context } = this.layout.architecture;
    const task = TASKS[recipe.task];
    const first = step * recipe.batchSize;
    return integers(first, Math.min(recipe.examples, first + recipe.batchSize) - 1).map((place) => {
      const item = items.at(place);
      const prompt = task.prompt(item, recipe);
      const { text, tokens } = tokenizer.encodePrompt(prompt);
      const answer =
        prompt.replyOpening === undefined
          ? tokenizer.encodeAfter(text, ` ${task.gold(item)}${items.end}`)
          : [...tokenizer.encodeAfter(text, ` ${task.gold(item)}`), ...tokenizer.endTokens.slice(0, 1)];
      const count = tokens.length + answer.length;
      if (count > context)
        throw new Error(`A training example of ${count} tokens does not fit the model's context of ${context}.`);
      return exampleOf(tokens, answer);
    });
  }

  /** As PEFT saves an adapter, with the recipe beside it. That counts the examples that it has learned from. */
  files(weights: Float32Array, step = stepsOf(this.recipe)) {
    const { slots, base } = this;
    const recipe = { ...this.recipe, examples: examplesAt(this.recipe, step) };
    const blocks = [...new Set(slots.map(({ name }) => blockOf(name)))];
    const config = {
      peft_type: 'LORA',
      task_type: 'CAUSAL_LM',
      base_model_name_or_path: base.original,
      r: recipe.rank,
      lora_alpha: recipe.rank,
      lora_dropout: 0,
      bias: 'none',
      target_modules: [...new Set(slots.map(({ name }) => name.split('.').at(-3)))],
      ...(blocks[0] > 0 && { layers_to_transform: blocks }),
    };
    return {
      ...textFiles({ [ADAPTER_CONFIG]: jsonText(config), [TUNING_FILE]: jsonText(recipe) }),
      [ADAPTER_WEIGHTS]: safetensorsFile(tensorsOf(slots, weights, 'base_model.model.'), baseMetadata(base.tuned)),
    };
  }
}
