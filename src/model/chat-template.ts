import { Environment, Interpreter, Template } from '@huggingface/jinja';
import { messageOf } from '../text/errors';

/** In expressions, of which a list counts as its length, and a text as a thousandth of it. Real templates take hundreds. */
const MAX_WORK = 200_000;
/** As in Jinja's own sandbox. */
const MAX_RANGE = 100_000;
/** 26 July 2024, which Llama 3's templates print when they have no clock. A seed then gives the same prompts on any day. */
const DATE: Record<string, string | undefined> = {
  Y: '2024',
  y: '24',
  m: '07',
  b: 'Jul',
  B: 'July',
  d: '26',
  a: 'Fri',
  A: 'Friday',
  H: '00',
  M: '00',
  S: '00',
  '%': '%',
};

const GLOBALS = {
  true: true,
  True: true,
  false: false,
  False: false,
  none: null,
  None: null,
  raise_exception(message: string) {
    throw new Error(message);
  },
  strftime_now: (format: string) => format.replace(/%(.)/g, (code, letter: string) => DATE[letter] ?? code),
  range(first: number, end?: number, step = 1) {
    const [start, stop] = end === undefined ? [0, first] : [first, end];
    const length = Math.max(0, Math.ceil((stop - start) / step));
    if (!(length <= MAX_RANGE)) throw new Error(`it loops over more than ${MAX_RANGE} numbers`);
    return Array.from({ length }, (_, index) => start + index * step);
  },
};

/** A template is a stranger's program, so it gets a budget. */
class BoundedInterpreter extends Interpreter {
  private work = 0;

  override evaluate(...given: Parameters<Interpreter['evaluate']>): ReturnType<Interpreter['evaluate']> {
    const made = super.evaluate(...given);
    const { value } = made;
    this.work += 1 + (Array.isArray(value) ? value.length : typeof value === 'string' ? value.length / 1000 : 0);
    if (this.work > MAX_WORK) throw new Error('it does not come to an end');
    return made;
  }
}

/** The text up to where the assistant's answer starts, or with a reply, the whole exchange. */
export type ChatTemplate = (message: string, reply?: string) => string;

export function chatTemplate(source: string, specialTokens: Record<string, string>): ChatTemplate {
  let template: Template | undefined;
  return (content, reply) => {
    const environment = new Environment();
    const messages = [{ role: 'user', content }, ...(reply ? [{ role: 'assistant', content: reply }] : [])];
    const chat = { messages, add_generation_prompt: !reply, enable_thinking: false };
    for (const [name, value] of Object.entries({ ...GLOBALS, ...specialTokens, ...chat })) environment.set(name, value);
    try {
      template ??= new Template(source);
      const text = new BoundedInterpreter(environment).run(template.parsed).value as string;
      // Some open a thought whatever they are told. It is closed empty, as Qwen3's template does itself.
      return text.replace(/<think>\s*$/, '<think>\n\n</think>\n\n');
    } catch (cause) {
      throw new Error(
        `The model's chat template fails: ${messageOf(cause)}. Use the published layout, which needs none.`,
        { cause },
      );
    }
  };
}
