import { Template } from '@huggingface/jinja';
import { Tokenizer as HubTokenizer } from '@huggingface/tokenizers';
import * as z from 'zod';
import { parseDocument, type ModelDocuments } from './documents';

export interface PromptText {
  text: string;
  /** Makes `text` a user's chat message, and opens the assistant's turn with these words. */
  replyOpening?: string;
}

const specialToken = z.union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)]);
const tokenizerConfigSchema = z.looseObject({
  bos_token: specialToken.nullish(),
  eos_token: specialToken.nullish(),
  chat_template: z.union([z.string(), z.array(z.object({ name: z.string(), template: z.string() }))]).nullish(),
});
const endIdsSchema = z.object({ eos_token_id: z.union([z.int(), z.array(z.int())]).nullish() });

/** A model's tokenizer, chat template and end tokens. Sampling settings are never read: decoding is plain greedy. */
export class Tokenizer {
  readonly endTokens: number[];
  private readonly tokenizer: HubTokenizer;
  private readonly config: z.infer<typeof tokenizerConfigSchema>;
  private readonly template: Template | undefined;

  constructor(documents: ModelDocuments) {
    this.config = parseDocument(documents, 'tokenizer_config.json', tokenizerConfigSchema);
    this.tokenizer = new HubTokenizer(parseDocument(documents, 'tokenizer.json', z.looseObject({})), this.config);

    const templates = documents['chat_template.jinja'] ?? this.config.chat_template;
    const source = Array.isArray(templates) ? templates.find(({ name }) => name === 'default')?.template : templates;
    this.template = source ? new Template(source) : undefined;

    const endIds = [
      parseDocument(documents, 'config.json', endIdsSchema).eos_token_id,
      parseDocument(documents, 'generation_config.json', endIdsSchema).eos_token_id,
      this.config.eos_token ? this.tokenizer.token_to_id(this.config.eos_token) : undefined,
    ];
    this.endTokens = [...new Set(endIds.flat().filter((id) => typeof id === 'number'))];
  }

  /** The text that the model reads, and its tokens. The whole is tokenized at once, since tokens merge across joins. */
  encodePrompt({ text, replyOpening }: PromptText): { text: string; tokens: number[] } {
    if (replyOpening === undefined || !this.template) {
      const plain = replyOpening === undefined ? text : `${text}\n${replyOpening}`;
      return { text: plain, tokens: this.tokenizer.encode(plain).ids };
    }
    const chat =
      this.template.render({
        messages: [{ role: 'user', content: text }],
        add_generation_prompt: true,
        bos_token: this.config.bos_token ?? '',
        eos_token: this.config.eos_token ?? '',
      }) + replyOpening;
    return { text: chat, tokens: this.encode(chat) };
  }

  /** The tokens of `text` where it follows `before`. Alone, some tokenizers would give it a leading space. */
  encodeAfter(before: string, text: string): number[] {
    const head = this.encode(before);
    const joined = this.encode(before + text);
    const splitsCleanly = joined.length > head.length && head.every((token, index) => token === joined[index]);
    return splitsCleanly ? joined.slice(head.length) : this.encode(text);
  }

  decode(tokens: number[]): string {
    // Vocabularies are padded with ids that have no text.
    const known = tokens.filter((token) => this.tokenizer.id_to_token(token) !== undefined);
    return known.length === 0 ? '' : this.tokenizer.decode(known, { clean_up_tokenization_spaces: false });
  }

  private encode(text: string): number[] {
    return this.tokenizer.encode(text, { add_special_tokens: false }).ids;
  }
}
