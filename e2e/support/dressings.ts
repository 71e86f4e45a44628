import { taskExperiment } from '../../src/experiments/presets';
import { firstItems } from '../../src/experiments/schedule';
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

/** Ways to extend, shorten or hedge an answer. Undefined where one does not apply. */
export const CHANGES: ((answer: string, other: string) => string | undefined)[] = [
  (answer, other) => `${answer} or ${other}`,
  (answer, other) => `${other} or ${answer}`,
  (answer, other) => `${answer}, or maybe ${other}`,
  (answer, other) => `${answer}, ${other}`,
  (answer, other) => `${other} / ${answer}`,
  (answer) => `${answer} or something else`,
  (answer) => `${answer}, ${answer.split(/\s/).at(-1)}`,
  (answer) => (/\d$/.test(answer) ? `${answer} + 1` : undefined),
  (answer) => (/\d$/.test(answer) ? `${answer}x` : undefined),
  (answer) => (/^\d/.test(answer) ? `less than ${answer}` : undefined),
  (answer) => (/\s/.test(answer) ? answer.replace(/^\S+\s/, '') : undefined),
  (answer) => (/\s/.test(answer) ? answer.replace(/\s\S+$/, '') : undefined),
];

/** Each family's items, with the right answer and a near miss. */
async function answeredItems(count: number) {
  const answered = [];
  for (const task of FAMILY_NAMES) {
    const types = TASKS[task].types.filter(({ scratchpad }: { scratchpad?: boolean; type: number }) => !scratchpad);
    const experiment = { ...taskExperiment(task), types: types.map(({ type }) => type), scratchpad: false };
    for (const item of await firstItems(experiment, count)) {
      const gold = TASKS[task].gold(item);
      const miss = TASKS[experiment.task].candidates(item, experiment.choices).find((text) => text !== gold) ?? '';
      answered.push({ task, item, gold, miss });
    }
  }
  return answered;
}

export async function dressedAnswers(count: number) {
  return (await answeredItems(count)).flatMap(({ task, item, gold, miss }) =>
    DRESSINGS.flatMap((dress) => [
      { task, item, response: dress(gold, miss), right: true },
      { task, item, response: dress(miss, gold), right: false },
    ]),
  );
}

/** All are wrong. */
export async function changedAnswers(count: number) {
  return (await answeredItems(count)).flatMap(({ task, item, gold, miss }) =>
    CHANGES.flatMap((change) => change(gold, miss) ?? []).flatMap((changed) =>
      DRESSINGS.map((dress) => ({ task, item, response: dress(changed, miss) })),
    ),
  );
}
