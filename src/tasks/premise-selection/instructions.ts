import type { PromptLayout } from '../task';
import { premiseList, renderPrompt } from './prompt';

export const TASK_STATEMENT =
  'List the premises of the knowledge base that are needed to prove the hypothesis, and no others.';

/** Base, hypothesis, and the places of the gold premises in the base. */
export const WORKED_EXAMPLES: [string[], string, number[]][] = [
  [
    ['all palvo are nomru', 'some culmek are not hallu', 'all nomru are hallu', 'all hallu are culmek'],
    'all nomru are culmek',
    [2, 3],
  ],
  [['some velku are pellu', 'all selnak are pellu', 'no velku are selnak'], 'no velku are selnak', [2]],
  [
    ['some palvo are salzo', 'all palvo are navvak', 'all palvo are janwu', 'some navvak are not palvo'],
    'some salzo are janwu',
    [2, 0],
  ],
  [['all dundak are ramtek', 'some ramtek are not jansu', 'all dundak are jansu'], 'some jansu are dundak', [2]],
  [
    ['some turgu are baldov', 'all baldov are belnu', 'some turgu are not morru', 'all baldov are morru'],
    'some turgu are not baldov',
    [3, 2],
  ],
];

/** The task and a few solved items on other bases. They teach an untuned model the format, and above all to stop. */
export function workedInstructions(layout: PromptLayout): string {
  const examples = WORKED_EXAMPLES.map(([knowledgeBase, hypothesis, gold]) => {
    const { text, replyOpening } = renderPrompt({ knowledgeBase, hypothesis }, { layout, instructions: '' });
    const answer = premiseList(gold.map((index) => knowledgeBase[index]));
    return replyOpening ? `${text}\n${replyOpening} ${answer}.` : `${text} ${answer} <STOP>`;
  });
  return [TASK_STATEMENT, ...examples].join('\n\n');
}
