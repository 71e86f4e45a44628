import type { Item, SolvedProblem } from './generator';

export const LAYOUTS = ['chat', 'published'] as const;
export type Layout = (typeof LAYOUTS)[number];

export interface PromptSettings {
  layout: Layout;
  instructions: string;
}

export interface Prompt {
  /** The whole prompt, or in the chat layout the user's message. */
  text: string;
  /** In the chat layout, the words that open the assistant's turn. */
  replyOpening?: string;
  /** Text that ends a free answer. */
  stops: string[];
  /** Ways to close a constrained answer, besides the model's own end token. */
  endings: string[];
}

type Question = Pick<Item, 'knowledgeBase' | 'hypothesis' | 'study'>;

export const PREMISE_SEPARATOR = ', ';

export function premiseList(premises: readonly string[]): string {
  return premises.join(PREMISE_SEPARATOR);
}

export function renderPrompt(item: Question, { layout, instructions }: PromptSettings): Prompt {
  const prompt = layout === 'published' ? publishedPrompt(item) : chatPrompt(item);
  return instructions.trim() ? { ...prompt, text: `${instructions.trim()}\n\n${prompt.text}` } : prompt;
}

function publishedPrompt({ knowledgeBase, study, hypothesis }: Question): Prompt {
  const solved = (example: SolvedProblem) =>
    `hypothesis: ${example.hypothesis}, premises: ${premiseList(example.premises)}`;
  const parts = [
    `knowledge base: ${premiseList(knowledgeBase)}`,
    ...(study ? [`<STUDY> ${study.map(solved).join('; ')}`] : []),
    `<QUERY> hypothesis: ${hypothesis}, premises:`,
  ];
  return {
    text: parts.join('; '),
    stops: ['<STOP>', '<QUERY>', '<STUDY>', 'hypothesis:', 'knowledge base:'],
    endings: [' <STOP>', ';', '.', '\n'],
  };
}

function chatPrompt({ knowledgeBase, study = [], hypothesis }: Question): Prompt {
  const lines = [
    `Knowledge base: ${premiseList(knowledgeBase)}.`,
    ...study.flatMap((example) => [
      `Hypothesis: ${example.hypothesis}.`,
      `Premises: ${premiseList(example.premises)}.`,
    ]),
    `Hypothesis: ${hypothesis}.`,
  ];
  return {
    text: lines.join('\n'),
    replyOpening: 'Premises:',
    stops: ['<STOP>', 'Hypothesis:', 'Knowledge base:'],
    endings: ['.', '.\n', '.\n\n', '\n'],
  };
}
