// The exported lm-eval scorer gets these as they are, so they keep to what Python's `re` reads the same way.

/** In Python, `$` also matches before a last newline. */
const END = String.raw`(?![\s\S])`;
const [SIGN, CURRENCY] = ['[-−–]', String.raw`(?:\\?\$|[€£¥])?`];
const THOUSANDS = String.raw`(?:,|\{,\}|\\,|[ \u00a0\u202f])`;
const FRACTION = String.raw`\\[dt]?frac\{${SIGN}?\d+\}\{\d+\}|\d+\/[1-9]\d*`;
const DECIMAL = String.raw`\d{1,3}(?:${THOUSANDS}\d{3})+(?:\.\d+)?(?!\d)|\d+(?:\.\d+|(?<!\d,\d)(?<!\d,\d\d),\d\d?(?!\d|,\d))?|(?<![\w.])\.\d+`;
/** A dash after a word or a number joins or subtracts. */
export const NUMERAL = String.raw`(?:(?<![A-Za-z\d)])${SIGN}${CURRENCY})?(?:${FRACTION}|${DECIMAL})(?:[eE][-+]?\d+)?`;

/** None minds case. */
export const PATTERNS = {
  thoughtStart: '<(?:think|thinking|reasoning)>',
  thoughtEnd: '</(?:think|thinking|reasoning)>',
  /** The ways to mark an answer, surest first. Each has the answer as its one group. */
  marks: [
    String.raw`\\(?:boxed|fbox) ?\{((?:\\.|[^{}\\]|\{(?:[^{}]|\{[^{}]*\}){0,200}\}){0,400})\}`,
    String.raw`<answer>([\s\S]{0,4000}?)(?:</answer>|${END})`,
    String.raw`#### *([-$\d].*)`,
    String.raw`(?:answer(?:\**:| is\b:?)|答案[是:：]+)(?:\*\*)?\s*(?=(.{0,40000}))`,
  ],
  numeral: String.raw`(?<![A-Za-z\d])${NUMERAL}`,
  /** Around a numeral, these make it part of another value: a root, a power, a multiple of pi, or a time. */
  inOtherValue: [String.raw`(?:sqrt ?[{(]|√|\^\{?|\d:)${END}`, String.raw`^(?:\^(?!\{?\\circ)| ?\\pi|π|:\d)`],
  minusWord: String.raw`(?:\bnegative|(?<!\d )\bminus) ${END}`,
  /** After a number that opens the response: it is the answer, whatever follows. */
  settles: String.raw`^[.!*]*[ \t]*(?:\n|${END})|^[.,*]* \(?(?:because|since|as|which)\b`,
  resultWord: String.raw`\b(?:is|are|was|equals|makes?|gives?|leaves?|gets?)\b`,
  negation: String.raw`(?:\b(?:not|never|neither|nor)|n['’]t)(?: (?:a|an|the|be|really|very|quite))*[\s"'*(“]*${END}|[不非没]${END}`,
  /** Between answers that are offered together. */
  hedge: String.raw`^[ ,/*"'()]*(?:(?:or|and) [ *"'(]*)?${END}`,
  /** A letter that stands alone, and is no article, pronoun or part of an abbreviation. */
  letter: String.raw`(?<![\w'’\\])(?<![a-z]\.)(?:(?<=option |choice |letter )|(?![ai] (?!(?:is|or|and|because|since)\b)[a-z]{2}))[a-z](?![\w'’+#]|\.[a-z]|-(?![\w-]))`,
  /** What stands before a list's first entry. */
  listLead: String.raw`^.*(?:[=:]|\b(?:is|are)\b)`,
  listGap: String.raw`(?:[\s,;:*\x60"'“”‘’!$\\]|\.(?!\d)|(?<!\d)\.)+`,
};
