import { afterEach, expect, test, vi } from 'vitest';
import { chatTemplate } from './chat-template';

const render = (source) => chatTemplate(source, { bos_token: '<s>' })('Hi');

afterEach(() => vi.useRealTimers());

test('a thought that the template opens is closed', () => {
  expect(render('{{ bos_token }}{{ messages[0].content }}<A><think>{{ "\\n" }}')).toBe(
    '<s>Hi<A><think>\n\n</think>\n\n',
  );
  expect(render('<A><think></think>')).toBe('<A><think></think>');
});

test.each(['2026-03-01', '2031-11-30'])('the date is the same on %s', (today) => {
  vi.setSystemTime(today);
  expect(render('{{ strftime_now("%d %b %Y") }}')).toBe('26 Jul 2024');
});

test.each([
  ['loops over more', '{% for i in range(10000000000) %}{% endfor %}'],
  ['does not come to an end', '{% for i in range(99999) %}{% for j in range(99999) %}{% endfor %}{% endfor %}'],
  [
    'does not come to an end',
    '{% set own = namespace(text="x") %}{% for i in range(99) %}{% set own.text = own.text + own.text %}{% endfor %}',
  ],
  ['chat template fails', '{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}'],
])('an endless template is refused: %s', (reason, source) => {
  expect(() => render(source)).toThrow(reason);
});
