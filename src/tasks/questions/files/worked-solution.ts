import { statedPart } from '../../scoring/stated';

/** A worked solution's final answer. Any other text is its own. */
export function finalAnswer(solution: string): string {
  const { text, start, isMarked } = statedPart(solution);
  const lead = solution.slice(0, start);
  // With no working before it, "The answer is …" may be the answer's own words.
  const isFinal = isMarked && (!/answer\W*(is\W*)?$/i.test(lead) || /[.\n=]/.test(lead));
  const final = /(?:^|\s)#### *(\S.*)$/.exec(solution)?.[1] ?? (isFinal ? text : '');
  const bare = final
    .trim()
    .replace(/\.$/, '')
    .replace(/^\$(.+)\$$/, '$1')
    .replace(/^\\text(?:bf)?\{([^{}]+)\}$/, '$1');
  return bare.trim() || solution;
}
