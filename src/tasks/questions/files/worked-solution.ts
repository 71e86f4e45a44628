import { wholeNumber } from '../../scoring/numbers';
import { statedPart } from '../../scoring/stated';

function bare(text: string): string {
  return text
    .trim()
    .replace(/\.$/, '')
    .replace(/^\$(.+)\$$/, '$1')
    .replace(/^\\text(?:bf)?\{([^{}]+)\}$/, '$1')
    .trim();
}

/** The number or letter that opens a text, where only its unit or another sentence follows. */
function openingValue(text: string): string | undefined {
  const sentence = bare(text.split(/\. (?=[A-Z][a-z ])/)[0]);
  const readings = [sentence, sentence.replace(/(?<=\d)(?: [a-z]{3,}){1,2}$/, '')];
  return readings.find((reading) => wholeNumber(reading) !== undefined || /^\(?[A-Z]\)?$/.test(reading));
}

/** A worked solution's final answer. Any other text is its own, but for its thinking. */
export function finalAnswer(solution: string): string {
  const { text, start, isMarked } = statedPart(solution);
  const hashed = /(?:^|\s)#### *(\S.*)$/.exec(solution)?.[1];
  if (hashed) return bare(hashed) || solution;
  if (!isMarked) return (start > 0 && text.trim()) || solution;
  const lead = solution.slice(0, start);
  if (!/answer\W*(is\W*)?$/i.test(lead)) return bare(text) || solution;
  // With no working before it, "The answer is …" may be the answer's own words.
  return openingValue(text) ?? ((/[.\n=]/.test(lead) && bare(text)) || solution);
}
