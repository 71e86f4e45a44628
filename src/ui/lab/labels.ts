import type { Focus } from '../../jobs/lab/analyses';
import type { Role } from '../../tasks/questions/files/role-names';

export const AXIS_NAMES: Record<Focus['axis'], string> = { set: 'Sets and tasks', type: 'Types', length: 'Lengths' };

export const ROLE_NAMES: Record<Role, string> = {
  question: 'Question',
  answers: 'Answers',
  choices: 'Options',
  context: 'Context',
  wrongAnswers: 'Wrong answers',
  spans: 'Key words',
  group: 'Group',
  type: 'Type',
  length: 'Length',
};

export function optionsOf<Value extends string>(names: Record<Value, string>): [Value, string][] {
  return Object.entries(names) as [Value, string][];
}
