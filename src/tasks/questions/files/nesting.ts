import { isRecord, isRecordList } from './table';

type Fields = Record<string, unknown>;

const SPEAKERS = { user: /^(user|human)$/i, assistant: /^(assistant|gpt|model|bot)$/i };
const speakerOf = ({ role, from }: Fields) => [role, from].find((name) => typeof name === 'string') ?? '';

export function isChat(value: unknown): value is Fields[] {
  const isTurn = (turn: Fields) => Object.values(SPEAKERS).some((names) => names.test(speakerOf(turn)));
  return isRecordList(value) && value.every(speakerOf) && value.some(isTurn);
}

/** A turn's content is a text, or a list of parts. */
function wordsOf({ content, value, text }: Fields): string {
  const said = content ?? value ?? text;
  return isRecordList(said) ? said.map(wordsOf).filter(Boolean).join('\n') : typeof said === 'string' ? said : '';
}

/** The user's last turn asks, the assistant's after it answers, and what came before is its context. */
function chatFields(turns: Fields[]): Fields {
  const asking = turns.findLastIndex((turn) => SPEAKERS.user.test(speakerOf(turn)));
  const reply = turns.slice(asking + 1).findLast((turn) => SPEAKERS.assistant.test(speakerOf(turn)));
  const earlier = turns
    .slice(0, Math.max(0, asking))
    .map((turn) => (/^(system|developer)$/i.test(speakerOf(turn)) ? '' : `${speakerOf(turn)}: `) + wordsOf(turn));
  return {
    ...(earlier.length > 0 && { 'earlier turns': earlier }),
    ...(asking >= 0 && { 'user turn': wordsOf(turns[asking]) }),
    ...(reply && { 'assistant turn': wordsOf(reply) }),
  };
}

/** Options as keys, each with its score. */
function isScoreMap(name: string, value: unknown): value is Fields {
  const isScore = (score: unknown) => typeof score !== 'object' && Number.isFinite(Number(score));
  return /^(target_?scores|mc\d_targets)$/i.test(name) && isRecord(value) && Object.values(value).every(isScore);
}

function plainFields(record: Fields): Fields {
  return Object.fromEntries(
    Object.entries(record).flatMap(([name, value]) => {
      if (isChat(value)) return Object.entries(chatFields(value));
      return [[name, isScoreMap(name, value) ? { choices: Object.keys(value), labels: Object.values(value) } : value]];
    }),
  );
}

const asks = (record: Fields) => Object.keys(record).some((name) => /^(question|query)$/i.test(name));
const holdsQuestions = (value: unknown): value is Fields[] =>
  isRecordList(value) && value.some((inner) => asks(inner) || Object.values(inner).some(holdsQuestions));

/** A record for each question of an entry. One that lies under a passage takes the passage's fields along. */
export function questionsIn(entry: Fields): Fields[] {
  if (asks(entry)) return [plainFields(entry)];
  const fields = Object.entries(entry);
  const nested = fields.find(([, value]) => holdsQuestions(value));
  if (nested) {
    const shared = Object.fromEntries(fields.filter((field) => field !== nested));
    return (nested[1] as Fields[]).flatMap(questionsIn).map((inner) => ({ ...shared, ...inner }));
  }
  const { questions, answers } = entry;
  const isParallel = (value: unknown): value is unknown[] =>
    Array.isArray(value) && Array.isArray(questions) && value.length === questions.length && value.length > 0;
  if (!isParallel(answers)) return [plainFields(entry)];
  return answers.map((_, place) =>
    Object.fromEntries(fields.map(([name, value]) => [name, isParallel(value) ? value[place] : value])),
  );
}
