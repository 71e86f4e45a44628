import { withInstructions, type Prompt, type PromptSettings } from '../task';
import type { PremiseItem, SolvedProblem } from './generator';

type Question = Pick<PremiseItem, 'knowledgeBase' | 'hypothesis' | 'study'>;

export const PREMISE_SEPARATOR = ', ';

export function premiseList(premises: readonly string[]): string {
  return premises.join(PREMISE_SEPARATOR);
}

export function renderPrompt(item: Question, { layout, instructions }: PromptSettings): Prompt {
  return withInstructions(layout === 'chat' ? chatPrompt(item) : publishedPrompt(item), instructions);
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
