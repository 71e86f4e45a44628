import { spanOf, type Span } from './words';

const OPERAND_OR_OPERATOR = String.raw`[\p{L}\d+#^√]`;

/** Whether its signs are part of it, as in C++, O-, x-1 or LaTeX. */
export function isFormula(answer: string): boolean {
  return /[+#^=<>√π]|\\[a-z]|[\p{L}\d]-$|(?:^|\P{L})\p{L}? *(?<=[\p{L}\d] *)[-*/] *(?:\d|\p{L}(?!\p{L}))/u.test(answer);
}

/** One spelling for what LaTeX spells in several ways. Nulls fill what it takes out, so that places hold. */
function evenlySpelled(text: string): string {
  const as = (spelling: string) => (found: string) => spelling.padStart(found.length, '\0');
  return text
    .replaceAll('**', '  ')
    .replace(/\\(?:left|right)(?![a-z])|\\[!,;]|(?<=\\)[dt](?=frac)/g, as(''))
    .replace(/\\pi(?![a-z])/g, as('π'))
    .replace(/\\sqrt/g, as('√'))
    .replace(/\{(\0*[\wπ])\}/g, '\0$1\0');
}

/** Where the text has the formula whole, and not as a part of another. */
export function formulaMentions(text: string, formula: string): Span[] {
  const signs = Array.from(evenlySpelled(formula).replace(/[\s\\\0]/g, ''), (sign) =>
    /[-−–]/.test(sign) ? '[-−–]' : String.raw`\u{${(sign.codePointAt(0) ?? 0).toString(16)}}`,
  );
  if (signs.length === 0) return [];
  const lead = String.raw`(?<!(?:${OPERAND_OR_OPERATOR}|[-−*/]|\+ |(?:frac|[√^}\0])\{)[\0\\]{0,12})`;
  const tail = String.raw`(?!\0{0,12}(?:${OPERAND_OR_OPERATOR}|[-*/][\p{L}\d]| \+ ))`;
  const pattern = new RegExp(lead + signs.join(String.raw`[\s\\\0]*`) + tail, 'giu');
  return Array.from(evenlySpelled(text).matchAll(pattern), spanOf);
}
