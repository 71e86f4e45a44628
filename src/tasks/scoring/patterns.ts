// The exported lm-eval scorer gets these as they are, so they keep to what Python's `re` reads the same way.

/** In Python, `$` also matches before a last newline. */
const END = String.raw`(?![\s\S])`;
const SIGN = '[-−–]';
const CURRENCY = String.raw`(?:\\?\$|[€£¥])?`;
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

/** Scripts with no spaces go by character. */
const UNSPACED = String.raw`\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff`;
/** A character of a word, in any other script. */
const W = String.raw`[^\x00-/:-@\[-^\x60{-\xbf×÷π\u2000-\u2bff\u3000-\u303f\ufe30-\ufe6f\uff00-\uff65${UNSPACED}]`;
const UNSEEN = String.raw`\x00- \\\xa0\u2000-\u200f\u202f\u3000`;
/** A number is matched in a lookahead so that "2.5x2" cannot give way to "2". */
const tokenWith = (digits: string) =>
  String.raw`(?=((?:(?<!${W})(?<![)\]])${SIGN})?(?:${digits})(?:\.\d+)?))\1(?!${W}*\d)` +
  String.raw`|([a-z](?:\.[a-z])+(?!${W})|${W}+|[π${UNSPACED}])|\n\s*|[^${UNSEEN}]`;
const MAYBE = 'maybe|perhaps|possibly|alternatively';

const DOUBT = String.raw`\b(?:no longer|i doubt|unsure|not sure|(?:cannot|can['’]t) (?:say|tell))\b`;
const SECOND_THOUGHT = String.raw`no,? wait|actually(?=,)|correction|(?:it|that) (?:could|might|may) (?:also|be)|now,? (?:it|he|she|they) (?:is|are)`;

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
  negation: String.raw`(?:\b(?:not|cannot|never|neither|nor)|n['’]t)(?: (?:think|believe)(?: (?:that|it|this|is)(?:['’]s)?)*)?(?: (?:a|an|the|be|in|at|on|to|by|really|very|quite|exactly|entirely|necessarily))*[\s"'*(“]*${END}|(?:\bnon-|[不没]|(?<![东南西北中])非)${END}`,
  /** After "no", these make it no answer. */
  idiom: String.raw`^ (?:idea|clue|way|doubt|question|information)\b`,
  /** Between answers that are offered together. */
  hedge: String.raw`^[ .,;/&|*"'()]*(?:(?:or|and) [ *"'(]*|\n)?${END}`,
  /** Before and after an answer: something else is offered too. */
  alternative: [
    String.raw`\bor,?(?: (?:${MAYBE}|else|it|is|could|might|may|be|option))* [ *"'($]*${END}|${DOUBT}[^.,;:\n]*${END}`,
    String.raw`^(?:%| ?[a-z]{1,12})?[\s,.;?*"'()$]+(?:or|and/or)\b|^[\s,.;?*"'()$]+(?:but )?(?:${MAYBE}|${SECOND_THOUGHT})\b`,
  ],
  /** Around a number, these make it part of an expression, a bound, a range or a code. */
  inExpression: [
    String.raw`(?:[<≤≥≠]=?|(?<![-=])(?<!<[a-z])>=?|!=|\\[lgn]eq?|[\w)] ?[+/×÷]|\d ?\*|[\w)] [-−*](?= )|\d (?:x|to)|\d[-−–.]|\b(?:than|at least|at most|over|under|above|below|between|up to|(?:half|third|quarter) of|twice)) ?${END}`,
    String.raw`^(?: ?[+×÷<>≤≥]=? ?[\w(]| ?[*/] ?\d|/[a-z]\b| [-−*] (?:[\d(]|[a-z]\b(?! [a-z]{2}))| (?:x|to) \d|[-−–.]\d|[a-z]+\d|(?![mgslh])[a-z]\b|\+| and a (?:half|third|quarter)\b)`,
  ],
  /** A number has at most one of these. */
  units: [String.raw`\$|dollar`, '€|euro', '£|pound', '¥|yen', '%|percent', '°|circ|degree', String.raw`\bcents?\b`],
  /** Digits that are a string and no number. */
  code: String.raw`^(?:-?0\d|\d+e\d+${END})`,
  /** A question whose answer, if it has three digits or more, is a string of them. */
  onDigits: String.raw`\b(?:digits|code|pin|pass ?(?:key|word|code)|string|copy|repeat|reversed?|binary)\b`,
  /** After an answer of signs, these extend it. */
  moreSymbols: String.raw`^\s*\n\s*[()\[\]{}<>]|^ [a-z\d]\.?${END}`,
  /** The words after an answer that only say when, or by whose word. */
  aside: String.raw`^(?:right now|at (?:the moment|present)|for now|in the end|after all|in [12]\d{3}|according to .*)${END}`,
  /** After a comma or a bracket and an answer: a new clause has begun, as in "Yes, no bracket is open". */
  goesOn: String.raw`^ (?!or\b|and\b)(?:[a-z]{2}|[-+*×=] )|^\. [a-z]`,
  /** A letter that stands alone, and is no article, pronoun or part of an abbreviation. */
  letter: String.raw`(?<![a-z\d'’\\])(?<![a-z]\.)(?<![a-z\d]_)(?:(?<=option |choice |letter )|(?![ai] (?!(?:${AFTER_LETTER})\b)[a-z]{2}))[a-z](?![a-z\d'’+#]|_[a-z\d{]|\.[a-z]|-(?![\w-]))`,
  clauseEnd: String.raw`\n|\. (?=[a-z]{2})| \((?=[a-z]{3})| is the answer`,
  /** Anywhere beside a list. */
  offersAnother: String.raw`\b(?:or|${MAYBE})\b`,
  /** Around a list of words or numbers. */
  listWrap: String.raw`\\(?:text|math)[a-z]*|[\[\](){}]|\band\b`,
  /** What stands before a list's first entry. */
  listLead: String.raw`^.*(?:[=:]|\b(?:is|are|gives)\b)`,
  listGap: String.raw`(?:[\s,;:*\x60"'“”‘’!$\\]|\.(?!\d)|(?<!\d)\.)+`,
  /** Its first group is a number, and its second a word. In a list of numbers, a comma parts them. */
  token: tokenWith(String.raw`\d{1,3}(?:,\d{3})+(?!\d)|\d+`),
  tokenInList: tokenWith(String.raw`\d+`),
  /** Markdown and LaTeX that only dress a text. */
  dressing: String.raw`\*\*|\x60{3}(?:[a-z]*(?=\n))?|\\(?:left|right|text[a-z]*|math[a-z]+)(?![a-z])|\\[!,;()\[\]]|(?<=\\)[dt](?=frac)`,
  /** An answer whose signs are part of it, as in C++, O-, x-1 or LaTeX. */
  formula: String.raw`[+#^=<>√π]|\\[a-z]|[a-z\d]-${END}|(?:\d|(?<![a-z])[a-z]) *[-*/] *(?:\d|[a-z](?![a-z]))`,
  /** Signs that a plain answer may have or lack. */
  punctuation: String.raw`^[-.,;:!?'"“”‘’\x60*$/·•—。，、]`,
  /** Around an answer, these make it another: "C#" is not C. The next two do so for a formula, and for a whole answer. */
  signed: [String.raw`[+^]${END}`, String.raw`^(?:[+#]|-(?!${W}|-))`],
  inFormula: [
    String.raw`(?:${W}|[√π/−-]|[\d)]\*|[+*/] |\d[ ,;]+|(?:frac|[√^}])\{)${END}`,
    String.raw`^(?:${W}|[√π^]|[-*/]${W}| [+*/] | - (?![a-z]{2})|[ ,;]+-?\d)`,
  ],
  joined: [String.raw`(?:${W}[-/.@&]?| / |[)\]}], )${END}`, String.raw`^(?:[-/.:@&]?${W}| / |, [()[\]{}]+(?![\w"']))`],
  clauseBreak: String.raw`((?:(?:[,;:=→()\[\]{}—，。：\n]| [-–] |->|[.!?](?![a-z\d]))[ \t]*)+)`,
  /** After an answer's own words. */
  denial: String.raw`^(?:(?:is|was|are|were) (?:not|wrong|incorrect)|isn|wasn)\b`,
  /** A question that is about how something is written. */
  onSpelling: String.raw`\b(?:(?:upper|lower|title|swap|camel|snake|kebab)[- _]?case|the case|capitali[sz]e|capitals|capital letters|accents|diacritics|punctuat\w+|commas|hyphens|dashes|spaces|separators|spell|in (?:words|digits)|(?:as|to) an? (?:decimal|fraction|numeral)|simplify|reduce|lowest terms|notation)\b`,
  /** A question that offers its options by letter. */
  lettered: String.raw`(?<![a-z])a ?[).:] [\s\S]{1,2000}?(?<![a-z])b ?[).:] `,
};

const words = (text: string) => text.split(/\s+/);

/** The words that make a sentence around an answer, where any other word may be a part of it. */
export const WORDS = {
  articles: words('a an the his her its their my your our'),
  prepositions: words('in at on to by from into inside with for'),
  adverbs: words(
    'probably likely most clearly simply just definitely certainly now still currently indeed here too today',
  ),
  /** May stand just before an answer. */
  leads:
    words(`is are was were be s m has have had equals gives give get gets got becomes means called named looks appears seems remains answer result
    output think believe guess say says choose pick so thus hence therefore but well sure ok okay ist est es は が 是 为 在`),
  /** May stand just after one. */
  trails: words('is are was were has have had did does would will seems because since as which who that で だ 了'),
  /** Open a clause that only introduces an answer. */
  openers: words('according based judging'),
  /** Open a clause that settles what earlier ones left open. */
  conclusions: words('so thus hence therefore now finally then'),
  /** Add to an answer. */
  joiners: words('and or nor then than plus also'),
  /** Open a clause that takes an answer back. */
  retractions: words(`or else otherwise no wait actually then ${MAYBE.replaceAll('|', ' ')}`),
  others: words('of it this he she they we you me him them there not course'),
  asking: words('who what which'),
};
