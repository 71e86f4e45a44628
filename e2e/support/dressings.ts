import { taskExperiment } from '../../src/runs/grid/presets';
import { firstItems } from '../../src/runs/grid/schedule';
import { FAMILY_NAMES, TASKS } from '../../src/tasks/registry';

const inLatex = (answer: string) => answer.replaceAll('}', '\\}');

/** Ways that models wrap an answer. `other` is an answer that it only considers. */
export const DRESSINGS: ((answer: string, other: string) => string)[] = [
  (answer) => answer,
  (answer) => ` ${answer}.\n`,
  (answer) => `**${answer}**`,
  (answer) => `"${answer}"`,
  (answer) => `The result is ${answer}.`,
  (answer) => `**Final answer:**\n${answer}`,
  (answer) => `So we get $\\boxed{${inLatex(answer)}}$.`,
  (answer) => `Here it is:\n\`\`\`\n${answer}\n\`\`\``,
  (answer) => `The answer is:\n$$\n${inLatex(answer)}\n$$`,
  (answer) => `Answer: ${answer}\nThis answer is correct.`,
  (answer, other) => `${answer}\n\nQuestion: And the next?\nAnswer: ${other}`,
  (answer, other) => `It might be ${other}. <answer> ${answer} </answer>`,
  (answer, other) => `At first I thought ${other}, but the answer is ${answer}`,
  (answer, other) => `<think>\nThe answer is \\boxed{${inLatex(other)}}?\n</think>\n\n${answer}`,
];

/** Each family's right answers and near misses, in every dressing. */
export async function dressedAnswers(count: number) {
  const cases = [];
  for (const task of FAMILY_NAMES) {
    const types = TASKS[task].types.filter(({ scratchpad }: { scratchpad?: boolean; type: number }) => !scratchpad);
    const experiment = { ...taskExperiment(task), types: types.map(({ type }) => type), scratchpad: false };
    for (const item of await firstItems(experiment, count)) {
      const gold = TASKS[task].gold(item);
      const miss = TASKS[experiment.task].candidates(item, experiment.choices).find((text) => text !== gold) ?? '';
      for (const dress of DRESSINGS) {
        cases.push({ task, item, response: dress(gold, miss), right: true });
        cases.push({ task, item, response: dress(miss, gold), right: false });
      }
    }
  }
  return cases;
}
