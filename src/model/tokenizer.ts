import { Tokenizer as HubTokenizer } from '@huggingface/tokenizers';
import * as z from 'zod';
import { chatTemplate, type ChatTemplate } from './chat-template';
import { parseDocument, type ModelDocuments } from './documents';

export interface PromptText {
  text: string;
  /** Makes `text` a user's chat message, and opens the assistant's turn with these words. */
  replyOpening?: string;
}

/** Tokens with the text of each. A character that takes several tokens is the text of the last. */
export interface Spelled {
  tokens: number[];
  pieces: string[];
}

const specialToken = z.union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)]);
const tokenizerConfigSchema = z.looseObject({
  bos_token: specialToken.nullish(),
  eos_token: specialToken.nullish(),
  chat_template: z.union([z.string(), z.array(z.object({ name: z.string(), template: z.string() }))]).nullish(),
});
const tokenizerSchema = z.looseObject({
  model: z.looseObject({ type: z.string().optional(), unk_token: z.string().nullish() }),
});
const endIdsSchema = z.object({ eos_token_id: z.union([z.int(), z.array(z.int())]).nullish() });

/** Enough of a text for what follows it to be tokenized as it would after all of it. */
const CONTEXT_CHARACTERS = 16;
const PIECE_CHARACTERS = 20_000;
const MAX_REMEMBERED = 4096;
const MAX_CHARACTER_BYTES = 4;
const REPLY = 'Lengthwise';

export class UnknownWord extends Error {}

/** A model's tokenizer, chat template and end tokens. Sampling settings are never read: decoding is plain greedy. */
export class Tokenizer {
  readonly endTokens: number[];
  private readonly tokenizer: HubTokenizer;
  private readonly config: z.infer<typeof tokenizerConfigSchema>;
  private readonly template: ChatTemplate | undefined;
  /** What the tokenizer puts before a text. What it puts after one would end the prompt, and is left out. */
  private readonly openingTokens: number[];
  /** Only a vocabulary of whole words has text that it cannot spell. */
  private readonly unknownToken: number | undefined;
  /** Grammars ask for the same few pieces item after item. */
  private readonly continuations = new Map<string, number[]>();

  constructor(documents: ModelDocuments) {
    this.config = parseDocument(documents, 'tokenizer_config.json', tokenizerConfigSchema);
    const definition = parseDocument(documents, 'tokenizer.json', tokenizerSchema);
    this.tokenizer = new HubTokenizer(definition, this.config);
    const { type, unk_token: unknown } = definition.model;
    this.unknownToken = type === 'WordPiece' && unknown ? this.tokenizer.token_to_id(unknown) : undefined;

    const templates = documents['chat_template.jinja'] ?? this.config.chat_template;
    const source = Array.isArray(templates) ? templates.find(({ name }) => name === 'default')?.template : templates;
    const specialTokens = { bos_token: this.config.bos_token ?? '', eos_token: this.config.eos_token ?? '' };
    this.template = source ? chatTemplate(source, specialTokens) : undefined;

    const wrapped = this.tokenizer.encode('a').ids;
    this.openingTokens = wrapped.slice(0, Math.max(0, wrapped.indexOf(this.encode('a')[0])));

    const endIds = [
      // First the one that ends a chat turn, which tuning teaches.
      this.turnEnd(),
      this.config.eos_token ? this.tokenizer.token_to_id(this.config.eos_token) : undefined,
      parseDocument(documents, 'config.json', endIdsSchema).eos_token_id,
      parseDocument(documents, 'generation_config.json', endIdsSchema).eos_token_id,
    ];
    this.endTokens = [...new Set(endIds.flat().filter((id) => typeof id === 'number'))];
  }

  get hasChatTemplate(): boolean {
    return this.template !== undefined;
  }

  /** The text that the model reads, and its tokens. The whole is tokenized at once, since tokens merge across joins. */
  encodePrompt({ text, replyOpening }: PromptText): { text: string; tokens: number[] } {
    if (replyOpening === undefined || !this.template) {
      const plain = replyOpening === undefined ? text : `${text}\n${replyOpening}`;
      const tokens = [...this.openingTokens, ...this.encode(plain)];
      this.assertSpelled(plain, tokens);
      return { text: plain, tokens };
    }
    const chat = this.template(text) + replyOpening;
    return { text: chat, tokens: this.encode(chat) };
  }

  /** Whether a text is far over that many tokens. It stops reading once it knows, since megabytes take gigabytes. */
  isFarOver(text: string, most: number): boolean {
    let count = 0;
    for (let start = 0; text.length > PIECE_CHARACTERS && start < text.length; start += PIECE_CHARACTERS) {
      if ((count += this.encode(text.slice(start, start + PIECE_CHARACTERS)).length) > 2 * most) return true;
    }
    return false;
  }

  /** The tokens of `text` where it follows `before`. Alone, some tokenizers would give it a leading space. */
  encodeAfter(before: string, text: string): number[] {
    const context = before.slice(-CONTEXT_CHARACTERS);
    const key = `${context}\0${text}`;
    let tokens = this.continuations.get(key);
    if (!tokens) {
      const head = this.encode(context);
      const joined = this.encode(context + text);
      const splitsCleanly = joined.length > head.length && head.every((token, index) => token === joined[index]);
      tokens = splitsCleanly ? joined.slice(head.length) : this.encode(text);
      if (this.continuations.size === MAX_REMEMBERED) this.continuations.clear();
      this.continuations.set(key, tokens);
    }
    return tokens;
  }

  decode(tokens: number[]): string {
    // Vocabularies are padded with ids that have no text.
    const known = tokens.filter((token) => this.tokenizer.id_to_token(token) !== undefined);
    return known.length === 0 ? '' : this.tokenizer.decode(known, { clean_up_tokenization_spaces: false });
  }

  spell(tokens: number[]): Spelled {
    // Each is decoded after the piece before it, since some tokenizers drop the space that opens a text.
    let context = 0;
    let next = 0;
    const pieces = tokens.map((_, index) => {
      const text = this.decode(tokens.slice(context, index + 1));
      if (text.endsWith('\uFFFD') && index + 1 - next < MAX_CHARACTER_BYTES) return '';
      const { length } = this.decode(tokens.slice(context, next));
      context = next;
      next = index + 1;
      return text.slice(length);
    });
    return { tokens, pieces };
  }

  /** The added token with which the template closes the assistant's turn. A model's configs need not name it. */
  private turnEnd(): number | undefined {
    try {
      const [first] = this.encode(this.template?.('Question', REPLY).split(REPLY)[1].trim() ?? '');
      return this.tokenizer.get_added_tokens_decoder().has(first) ? first : undefined;
    } catch {
      // A template that fails is reported when a prompt needs it.
      return undefined;
    }
  }

  private assertSpelled(text: string, tokens: number[]): void {
    const place = tokens.findIndex((token) => token === this.unknownToken);
    if (place < 0) return;
    const from = this.decode(tokens.slice(0, Math.max(0, place - 1))).length;
    throw new UnknownWord(
      `The model has no word for part of ${JSON.stringify(text.slice(from, from + 24))}. ` +
        'It knows only the task and lengths of its recipe: use its own settings.',
    );
  }

  private encode(text: string): number[] {
    return this.tokenizer.encode(text, { add_special_tokens: false }).ids;
  }
}
