// The exported lm-eval scorer gets these as they are, so they keep to what Python's `re` reads the same way.

/** In Python, `$` also matches before a last newline. */
const END = String.raw`(?![\s\S])`;
const [SIGN, CURRENCY] = ['[-−–]', String.raw`(?:\\?\$|[€£¥])?`];
const THOUSANDS = String.raw`(?:,(?:\\!)?|\{,\}|\\,|[ \u00a0\u202f])`;
const FRACTION = String.raw`(?:\d+ ?)?\\[dt]?frac(?:\{${SIGN}?\d+\}\{\d+\}|\d\d)|(?:\d+ (?=\d\d?\/))?\d+\/[1-9]\d*`;
const EXPONENT = String.raw`[eE][-+]?\d+| ?(?:[×x*]|\\times|\\cdot) ?10\^(?:\{-?\d+\}|-?\d+)`;
const DECIMAL = String.raw`\d{1,3}(?:${THOUSANDS}\d{3})+(?:\.\d+)?(?!\d)|\d+(?:\.\d+|(?<!\d,\d)(?<!\d,\d\d),\d\d?(?!\d|,\d))?|(?<![\w.])\.\d+`;
/** A dash after a word or a number joins or subtracts. */
export const NUMERAL = String.raw`(?:(?<![A-Za-z\d)])${SIGN}${CURRENCY})?(?:${FRACTION}|${DECIMAL})(?:${EXPONENT})?`;

const THOUGHT = '(?:think|thinking|thought|reasoning)';
/** "This answer is correct" and "to find the answer:" speak of an answer, and give none. */
const ANSWER_IS = String.raw`(?<!this |that )answer is\b(?! (?:correct|right|wrong|incorrect|based|found|supported|well)\b):?`;
const ANSWER_MARK = String.raw`(?<!find the )answer\**:|${ANSWER_IS}|correct (?:option|choice) is\b:?|final answer\**(?=\n)|答案[是:：]+`;
const BLOCK_START = String.raw`(?:\\\[|\$\$|\x60{3}[a-z]*(?=\n))\s*`;
const BULLET = String.raw`(?:[-*•]|\d+\.) .{0,400}`;
const MONTH = String.raw`\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?`;
/** After one of these, "A" is no article. */
const AFTER_LETTER = 'is|was|or|and|as|because|since|would|should|seems|looks|here';

/** None minds case. */
export const PATTERNS = {
  thoughtStart: String.raw`<${THOUGHT}>|\[think\]`,
  thoughtEnd: String.raw`</${THOUGHT}>|\[/think\]`,
  /** A base model goes on to a question of its own. */
  runOn: String.raw`(?<=\S)\s*\n(?:question|q): `,
  /** The ways to mark an answer, surest first. Each has the answer as its one group. */
  marks: [
    String.raw`\\(?:boxed|fbox) ?\{((?:\\.|[^{}\\]|\{(?:[^{}]|\{[^{}]*\}){0,200}\}){0,400})\}`,
    String.raw`\\boxed ([^\s{$]+)`,
    String.raw`<answer>([\s\S]{0,4000}?)(?:</answer>|${END})`,
    String.raw`#### *(?!\d+[.)] +[a-z*])([-$\d].*)`,
    String.raw`(?:${ANSWER_MARK})(?:\*\*)?\s*(?:${BLOCK_START})?(?=(${BULLET}(?:\n${BULLET}){1,100}|.{0,40000}))`,
  ],
  numeral: String.raw`(?<![A-Za-z\d])${NUMERAL}`,
  /** Around a numeral, these make it part of another value: a root, a power, a fraction, a complex number or a time. */
  inOtherValue: [
    String.raw`(?:sqrt ?[{(]|√|\^\{?|frac\{|\}\{|\d:)${END}`,
    String.raw`^(?:\^(?!\{?\\circ)| ?\\(?:pi|sqrt|[dt]?frac)|[π√²³]|:\d|(?: ?[-+] ?\d*)?i\b|[- ](?:thirds?|fourths?|fifths?)\b)`,
  ],
  /** A question that asks for a year, and a text that gives a whole date. */
  wantsYear: [
    String.raw`\bwh(?:at|ich) year\b|^when (?:did|was|were|is|does|do|will)\b`,
    String.raw`${MONTH} \d\d?(?:st|nd|rd|th)?,? \d{4}\b|\d ${MONTH},? \d{4}\b`,
  ],
  operand: String.raw`\d ?[-+*/×x÷] ?${END}`,
  conclusion: String.raw`\b(?:so|therefore|thus|hence)\b`,
  minusWord: String.raw`(?:\bnegative|(?<!\d )\bminus) ${END}`,
  /** After a number that opens the response: it is the answer, whatever follows. */
  settles: String.raw`^[.!*]*[ \t]*(?:\n|${END})|^[.,*]* \(?(?:because|since|as|which)\b|^ \([^()]*\)\.?${END}`,
  /** After an option that opens the response. */
  settlesOption: String.raw`^\**[.,:)]`,
  resultWord: String.raw`\b(?:is|are|was|equals|makes?|gives?|leaves?|gets?)\b`,
  negation: String.raw`(?:\b(?:not|cannot|never|neither|nor)|n['’]t)(?: (?:think|believe)(?: (?:that|it|this|is)(?:['’]s)?)*)?(?: (?:a|an|the|be|really|very|quite|exactly|entirely|necessarily))*[\s"'*(“]*${END}|(?:\bnon-|[不没]|(?<![东南西北中])非)${END}`,
  /** After "no", these make it no answer. */
  idiom: String.raw`^ (?:idea|clue|way|doubt|question|information)\b`,
  /** Between answers that are offered together. */
  hedge: String.raw`^[ ,/*"'()]*(?:(?:or|and) [ *"'(]*)?${END}`,
  /** After a comma or a bracket and an answer: a new clause has begun, as in "Yes, no bracket is open". */
  goesOn: String.raw`^ (?!or\b|and\b)(?:[a-z]{2}|[-+*×=] )`,
  /** A letter that stands alone, and is no article, pronoun or part of an abbreviation. */
  letter: String.raw`(?<![a-z\d'’\\])(?<![a-z]\.)(?<![a-z\d]_)(?:(?<=option |choice |letter )|(?![ai] (?!(?:${AFTER_LETTER})\b)[a-z]{2}))[a-z](?![a-z\d'’+#]|_[a-z\d{]|\.[a-z]|-(?![\w-]))`,
  clauseEnd: String.raw`\n|\. (?=[a-z]{2})| \((?=[a-z]{3})| is the answer`,
  /** Around a list of words or numbers. */
  listWrap: String.raw`\\(?:text|math)[a-z]*|[\[\](){}]|\band\b`,
  /** What stands before a list's first entry. */
  listLead: String.raw`^.*(?:[=:]|\b(?:is|are|gives)\b)`,
  listGap: String.raw`(?:[\s,;:*\x60"'“”‘’!$\\]|\.(?!\d)|(?<!\d)\.)+`,
};
