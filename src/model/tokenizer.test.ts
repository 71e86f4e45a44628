import { expect, test } from 'vitest';
import { checkpointFiles } from '../../e2e/support/fixtures';
import { Tokenizer } from './tokenizer';

const files = checkpointFiles();
const definition = JSON.parse(String(files['tokenizer.json']));
const idOf = (content) => definition.added_tokens.find((token) => token.content === content).id;
const [END_OF_TEXT, START, TURN_END] = ['<|endoftext|>', '<|im_start|>', '<|im_end|>'].map(idOf);

const tokenizerWith = ({ template = String(files['chat_template.jinja']), ...changes }) =>
  new Tokenizer({
    'tokenizer.json': JSON.stringify({ ...definition, ...changes }),
    'tokenizer_config.json': '{"eos_token": "<|endoftext|>"}',
    'chat_template.jinja': template,
  });

test('the token that closes the template’s turn ends an answer, though no config names it', () => {
  expect(tokenizerWith({}).endTokens).toEqual([TURN_END, END_OF_TEXT]);
});

test.each([
  '{% for turn in messages %}{{ turn.content }}\n### Next{% endfor %}',
  '{{ messages[0].content }}',
  '{{ broken',
])('a template that closes no turn with an added token adds no end: %j', (template) =>
  expect(tokenizerWith({ template }).endTokens).toEqual([END_OF_TEXT]),
);

test('a prompt keeps the token that the tokenizer puts before it, and never ends with the one after', () => {
  const special = (content) => [content, { id: content, ids: [idOf(content)], tokens: [content] }];
  const wrapping = {
    type: 'TemplateProcessing',
    single: [
      { SpecialToken: { id: '<|im_start|>' } },
      { Sequence: { id: 'A' } },
      { SpecialToken: { id: '<|endoftext|>' } },
    ],
    special_tokens: Object.fromEntries(['<|im_start|>', '<|endoftext|>'].map(special)),
  };
  const prompt = { text: 'all a are b' };
  const { tokens } = tokenizerWith({}).encodePrompt(prompt);
  expect(tokenizerWith({ post_processor: wrapping }).encodePrompt(prompt).tokens).toEqual([START, ...tokens]);
});
