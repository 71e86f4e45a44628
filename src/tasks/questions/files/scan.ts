import { assertRows, type Table } from './table';

const LINE = /^\s*IN:(.*?)\sOUT:(.*)$/;

export const isScan = (text: string) => LINE.test(/\S.*/.exec(text)?.[0] ?? '');

/** SCAN's lines, "IN: jump twice OUT: I_JUMP I_JUMP". Its length split counts the answer's actions. */
export function scanTable(text: string): Table {
  const rows = text.split('\n').flatMap((line, index) => {
    if (!line.trim()) return [];
    const [, question, answer] = LINE.exec(line) ?? [];
    if (!question) return [{ place: index + 1, cells: [], problem: 'It is not of the form "IN: … OUT: …".' }];
    return [{ place: index + 1, cells: [question, answer, String(answer.trim().split(/\s+/).length)] }];
  });
  assertRows(rows.length);
  return { columns: ['question', 'answer', 'length'], rows, unit: 'line' };
}
