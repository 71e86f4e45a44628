"""Loads a Lengthwise task's items, and scores answers as Lengthwise does."""

import json
import re
import unicodedata
from collections import namedtuple
from pathlib import Path
from types import SimpleNamespace

TERM = r"[^\W_]+(?:_[^\W_]+)*"
STATEMENT = re.compile(rf"(?<![^\W\d_])(?:not all|all|no|some) {TERM} (?:are not|are) {TERM}")
RESTATED_QUERY = re.compile(r"^[^:]{0,12}hypothesis\W*:[^:]{0,200}?premises\W*:", re.I | re.A)
# Those of Lengthwise's own scorer, filled in when the task is exported.
PATTERNS = {}
REACH = 40

Found = namedtuple("Found", "start end value is_whole", defaults=[True])
Number = namedtuple("Number", "start end value is_hedged is_whole")
Token = namedtuple("Token", "start end key is_word")
Search = namedtuple("Search", "question strictness is_closed minds_digits", defaults=[False])
LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
ARTICLES = ["a", "an", "the"]
WORDS = SimpleNamespace(**PATTERNS["words"])
GLUE = {*WORDS.articles, *WORDS.prepositions, *WORDS.adverbs, *WORDS.leads, *WORDS.trails, *WORDS.others}


def load_items(**_):
    import datasets

    with open(Path(__file__).with_name("items.jsonl"), encoding="utf-8") as lines:
        return {"test": datasets.Dataset.from_list([json.loads(line) for line in lines])}


def score_premises(key, response):
    text = RESTATED_QUERY.sub("", re.split("<STOP>", response, flags=re.I)[0])
    text = re.sub("[*`\"'“”‘’]", "", unicodedata.normalize("NFKC", text).lower())
    named, gold = set(STATEMENT.findall(" ".join(text.split()))), set(key["premises"])
    return named == gold, 2 * len(named & gold) / (len(named) + len(gold))


def matches(pattern, text):
    return list(re.finditer(pattern, text, re.I | re.A))


def fits(pattern, text):
    return bool(re.search(pattern, text, re.I | re.A))


def before(text, start):
    return text[max(0, start - REACH) : start]


def after(text, end):
    return text[end : end + REACH]


def is_opening(text, found):
    return not re.search("[A-Za-z]", text[: found.start])


def is_beside(patterns, text, found):
    return fits(patterns[0], before(text, found.start)) or fits(patterns[1], after(text, found.end))


def narrowed(text):
    return re.sub("[０-９Ａ-Ｚａ-ｚ．－]", lambda match: unicodedata.normalize("NFKC", match[0]), text)


def stated_part(response, has_lines=False):
    said = re.split(PATTERNS["thoughtEnd"], response, flags=re.I)[-1]
    said = re.split(PATTERNS["thoughtStart"] + "|" + PATTERNS["runOn"], said, flags=re.I)[0]
    for mark in PATTERNS["marks"]:
        if found := matches(mark, said):
            goes_on = has_lines and mark == PATTERNS["marks"][-1]
            return said[found[-1].start(1) :] if goes_on else found[-1][1], True
    return said, False


def affirmed(text, found):
    return [each for each in found if not fits(PATTERNS["negation"], before(text, each.start))]


def offered_with(text, found, chosen):
    runs = [[found[0]]]
    for left, right in zip(found, found[1:]):
        gap = text[left.end : right.start]
        is_new_clause = gap in (", ", ". ", " (", "\n") and fits(PATTERNS["goesOn"], after(text, right.end))
        if not fits(PATTERNS["hedge"], gap) or is_new_clause:
            runs.append([])
        runs[-1].append(right)
    return next(run for run in runs if chosen in run)


def differ(offered):
    return len({each.value for each in offered}) > 1


def stands_alone(text, offered):
    spellings = {text[each.start : each.end].lower() for each in offered}
    span = Found(offered[0].start, offered[-1].end, None)
    return len(spellings) == len(offered) and not is_beside(PATTERNS["alternative"], text, span)


def spelled(number):
    return str(int(number)) if abs(number) < 1e21 and number == int(number) else str(number)


def numeral_value(numeral):
    plain = re.sub(r"\\[dt]?frac(?:\{(.*?)\}\{(.*?)\}|(\d)(\d))", r" \1\3/\2\4", re.sub("[−–]", "-", numeral))
    plain = re.sub(r"(\d+) +(\d+)/(\d+)", lambda mixed: f"{int(mixed[1]) * int(mixed[3]) + int(mixed[2])}/{mixed[3]}", plain)
    plain = re.sub(r" ?(?:[×xX*]|\\times|\\cdot) ?10\^", "e", plain)
    plain = re.sub(r"[^-+\d./eE]", "", re.sub(r",(?=\d\d?$)", ".", plain)).replace("--", "")
    if whole := re.fullmatch(r"(-?)0*(\d+)(?:\.0+)?", plain):
        return whole[2] if whole[2] == "0" else whole[1] + whole[2]
    numerator, denominator = [*map(float, plain.split("/")), 1][:2]
    return spelled(numerator / denominator) if denominator else "NaN"


def words_value(words):
    total = group = 0
    for word in re.split(" and |[- ]", words.lower()):
        value = PATTERNS["numberWords"][word]
        if value > 100:
            total, group = total + group * value, 0
        else:
            group = 100 * group if value == 100 else group + value
    return str(total + group)


def numbers_in(text):
    numerals = matches(PATTERNS["numeral"], text)
    for match in numerals or matches(PATTERNS["spelled"], text):
        lead, tail = before(text, match.start()), after(text, match.end())
        value = numeral_value(match[0]) if numerals else words_value(match[0])
        if scale := matches(PATTERNS["scaled"], tail):
            value = spelled(float(f"{float(value) * PATTERNS['numberWords'][scale[0][1].lower()]:.15g}"))
        if fits(PATTERNS["minusWord"], lead):
            value = f"-{value}"
        if fits(PATTERNS["inOtherValue"][0], lead) or fits(PATTERNS["inOtherValue"][1], tail):
            value = "NaN"
        yield Found(*match.span(), value)


def whole_number(text):
    numbers = list(numbers_in(text))
    if len(numbers) != 1 or numbers[0].value == "NaN":
        return None
    rest = text[: numbers[0].start] + re.sub(PATTERNS["scaled"], "", text[numbers[0].end :], flags=re.I)
    return numbers[0].value if re.fullmatch(r"(?:[\s$€£¥%°\\.]|\^\{?\\circ\}?)*", rest) else None


def stated_number(text, question):
    numbers = affirmed(text, numbers_in(text))
    if not numbers:
        return None
    if fits(PATTERNS["wantsYear"][0], question) or fits(PATTERNS["wantsYear"][1], text):
        numbers = [number for number in numbers if re.fullmatch(r"[12]\d{3}", text[number.start : number.end])] or numbers
    asked = {number.value for number in numbers_in(question)}
    new = [number for number in numbers if number.value not in asked]
    opening = [number for number in numbers[:1] if is_opening(text, number)]
    equals, conclusion, result = (
        max((match.start() for match in matches(pattern, text) if match.start() < numbers[-1].start), default=-1)
        for pattern in ("=", PATTERNS["conclusion"], PATTERNS["resultWord"])
    )

    def following(place):
        return [number for number in numbers if 0 <= place < number.start]

    settled = [number for number in opening if fits(PATTERNS["settles"], after(text, number.end))]
    opens_new = [number for number in opening if number in new]
    concluded = following(max(conclusion, result) if conclusion > equals else -1)
    concluded = [number for number in concluded if result > conclusion or number in new]
    last = [number for number in numbers[-1:] if not fits(PATTERNS["operand"], before(text, number.start))]
    chosen = settled or concluded or following(equals) or opens_new or following(result) or new or last
    if not chosen:
        return None
    offered = offered_with(text, numbers, chosen[0])
    is_whole = not differ(offered) and stands_alone(text, offered) and not is_beside(PATTERNS["inExpression"], text, chosen[0])
    return Number(*chosen[0][:3], differ(offered), is_whole)


def unit_of(text, number):
    tail = after(text, number.end)
    sign = "" if fits(r"^\\?%?\$", tail) else before(text, number.start)[-1:]
    word = matches(r"^[ \\^{]*(?:[a-z]+|[%°€£¥])?", tail)[0][0]
    return next((unit for unit in PATTERNS["units"] if fits(unit, f"{sign}{text[number.start : number.end]} {word}")), None)


def evenly_spelled(text):
    for pattern, spelling in (PATTERNS["dressing"], ""), (r"\\pi(?![a-z])", "π"), (r"\\sqrt", "√"):
        text = re.sub(pattern, lambda match: spelling.rjust(len(match[0]), "\0"), text, flags=re.A)
    return re.sub(r"\{(\0*[\wπ])\}", lambda match: f"\0{match[1]}\0", text, flags=re.A)


def tokens_of(text, is_exact=False, pattern=PATTERNS["token"]):
    tokens = []
    for match in matches(pattern, evenly_spelled(text)):
        key = "\n" if match[0][0] == "\n" else re.sub("[−–]", "-", match[0])
        if match[1]:
            key = re.sub(r"\.0+$|(\.\d*[1-9])0+$", r"\1", key.replace(",", ""))
        elif match[2] and is_exact:
            key = unicodedata.normalize("NFC", key)
        elif match[2]:
            key = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", key))).lower()
            key = re.sub(r"\.|^_+(?=[^_])|(?<=[^_])_+$", "", key)
        tokens.append(Token(*match.span(), key, bool(match[1] or match[2])))
    return tokens


def keys_of(text):
    return [token.key for token in tokens_of(text) if token.is_word]


def surroundings(text, span, reach):
    first = max(0, span.start - reach)
    near = evenly_spelled(text[first : span.end + reach])
    return [re.sub(r"[\0\\]", "", part) for part in (near[: span.start - first], near[span.end - first :])]


def touches(patterns, text, span):
    lead, tail = surroundings(text, span, REACH)
    return fits(patterns[0], lead) or fits(patterns[1], tail)


def find_phrase(text, phrase, strictness, is_article_optional=False):
    is_number_list = not fits("[a-z]", phrase) and all(fits(r"^-?\d", key) for key in keys_of(phrase))
    is_formula = fits(PATTERNS["formula"], phrase)
    minds_signs = strictness == "exact" or is_formula
    may_add_and = "," in phrase and not fits(r"\band\b", phrase)

    def counts(token):
        if token.key == "\n":
            return "\n" in phrase and strictness != "words"
        if minds_signs:
            return strictness == "exact" or token.key != "$"
        if token.key == "and" and may_add_and:
            return False
        return token.is_word or (strictness == "plain" and not fits(PATTERNS["punctuation"], token.key))

    def read(given):
        return list(filter(counts, tokens_of(given, strictness == "exact", PATTERNS["tokenInList" if is_number_list else "token"])))

    bare = phrase if minds_signs else re.sub(r"^\[([^\[\]]+)\]$|^\(([^()]+)\)$", r"\1\2", phrase)
    wanted = [token.key for token in read(bare if strictness == "exact" else re.sub(r"\.$", "", bare))]
    tokens = read(text)
    if not wanted:
        return []
    if strictness == "words" and not is_formula and wanted[-1] not in ARTICLES:
        wanted = [key for key in wanted if key not in ARTICLES]
        tokens = [token for token in tokens if token.key not in ARTICLES]
    elif is_article_optional and not minds_signs and len(wanted) > 1 and wanted[0] in ARTICLES:
        wanted = wanted[1:]
    keys, size = [token.key for token in tokens], len(wanted)
    spans = [Found(tokens[i].start, tokens[i + size - 1].end, None) for i in range(len(keys)) if keys[i : i + size] == wanted]
    checks = [PATTERNS["signed"], *([PATTERNS["inFormula"]] if is_formula or is_number_list else [])]
    return [span for span in spans if not any(touches(check, text, span) for check in checks)]


def is_clause(words):
    return any(word in GLUE and word not in WORDS.articles and not re.fullmatch("[a-z]", word) for word in words)


def is_sequence(answer, question):
    if fits(PATTERNS["formula"], answer):
        return False
    words = keys_of(answer)
    if all(fits(r"^[a-z]$|^-?\d", word) for word in words) or len(set(words)) < len(words):
        return True
    return len(words) > 1 and "?" not in question and set(words) <= set(keys_of(question))


def leads_up(head, is_asked):
    rest = list(head)
    while rest and rest[-1] in WORDS.articles + WORDS.prepositions + WORDS.adverbs:
        rest.pop()
    if not rest:
        return True
    previous, last = ["", *rest][-2:]
    if last == "s":
        return is_asked(previous) or previous in GLUE
    if last in WORDS.leads:
        return True
    if len(rest) == 1 or last in WORDS.joiners:
        return False
    if last == "of":
        return is_asked(previous)
    is_verb = is_asked(last) and previous not in WORDS.leads + WORDS.articles
    return is_verb or any(word in WORDS.prepositions for word in head[len(rest) :])


def trails_off(head, tail, question, is_asked):
    if all(word in WORDS.adverbs for word in tail) or fits(PATTERNS["aside"], " ".join(tail)):
        return True
    if tail[0] in WORDS.trails:
        return not fits(PATTERNS["denial"], " ".join(tail))
    if tail[0] in WORDS.articles or not all(word not in WORDS.joiners and (word in GLUE or is_asked(word)) for word in tail):
        return False
    if head:
        return tail[0] == "of" or (head[-1] in WORDS.articles and len(tail) == 1)
    follows_who = any(word == tail[0] and set(question[max(0, i - 2) : i]) & set(WORDS.asking) for i, word in enumerate(question))
    return follows_who or any(word in GLUE for word in tail)


def has_rival(head, earlier, answer):
    if len(head) < 2 or head[0] in WORDS.conclusions:
        return False
    size = len(head)
    return any(len(clause) > size and clause[:size] == head and clause[size] not in [*answer, "not"] for clause in earlier)


def is_whole_phrase(text, span, answer, question):
    lead, rest = surroundings(text, span, 300)
    if touches(PATTERNS["joined"], text, span):
        return False
    if fits(r"[()\[\]{}]", text[span.start : span.end]) and (fits(r"[()\[\]] ?\Z", lead) or fits(r"^[()\[\]]|^ [)\]]", rest)):
        return False
    earlier = re.split(PATTERNS["clauseBreak"], lead, flags=re.I | re.A)
    previous, break_before, head = ["", "", *earlier][-3:]
    rest = re.sub(r"^['’]s\b", "", rest, flags=re.A)
    tail, break_after, following = [*re.split(PATTERNS["clauseBreak"], rest, flags=re.I | re.A), "", ""][:3]
    previous, head, tail, following = map(keys_of, (previous, head, tail, following))
    if "or" in head or set(following[:1]) & set(WORDS.retractions):
        return False
    is_settled = len(previous) == 1 and previous[0] in WORDS.conclusions
    if not is_settled and has_rival(head, map(keys_of, earlier[:-1]), keys_of(answer)):
        return False
    if not tail and following and not is_clause(following) and not fits(r"\n\s*\n", break_after):
        return False
    if previous and all(word in WORDS.articles + WORDS.prepositions for word in head):
        is_introduced = fits("[:=→>：]", break_before) or previous[0] in WORDS.openers or previous[-1] in [*WORDS.leads, *WORDS.adverbs, "to"]
        if not is_introduced and not (fits(r"[.!?\n]", break_before) and is_clause(previous)):
            return False
    if is_sequence(answer, question):
        is_led = not head or (head[-1] == "to" and len(head) > 2) or (head[-1] in WORDS.leads and (len(head) > 1 or len(head[-1]) > 1))
        return is_led and (not tail or (len(tail) > 1 and trails_off(head, tail, [], lambda _: False)))
    asked, own = keys_of(question), keys_of(answer)
    stems = {word[:4] for word in asked}

    def is_asked(word):
        return word[:4] in stems and word not in own

    return leads_up(head, is_asked) and trails_off(head, tail, asked, is_asked)


def letter_of(option):
    found = re.fullmatch(r"\(?([a-z])[).]?", option.strip(), re.I | re.A)
    return found and found[1].lower()


def symbol_mentions(text, symbols):
    def squeezed(run):
        return re.sub(r"[\s\\]", "", run)

    for run in re.finditer(r"[\W_]+" if "\n" in symbols else r"(?:[^\w\n]|_)+", text):
        if squeezed(symbols) in (squeezed(run[0]), squeezed(run[0]).lstrip("*`\"'$:").rstrip("*`\"'$.!")):
            end = run.start() + len(run[0].rstrip())
            yield Found(run.end() - len(run[0].lstrip()), end, None, not fits(PATTERNS["moreSymbols"], after(text, end)))


def number_mentions(text, answer, search):
    stated = stated_number(text, search.question)
    if not stated or stated.value != whole_number(answer) or stated.is_hedged:
        return []
    units = {unit_of(answer, next(numbers_in(answer))), unit_of(text, stated)} - {None}
    is_string = fits(r"^\d{3,}\Z", answer) and fits(PATTERNS["onDigits"], search.question)
    is_code = text[stated.start : stated.end] != answer if is_string else fits(r"^-?0\d", text[stated.start :])
    is_whole = stated.is_whole and not is_code and len(units) < 2
    return [Found(stated.start, stated.end, None, is_whole)]


def unitless_mentions(text, answer, search):
    parts = re.fullmatch(r"([-$\d.,]*\d) ?([a-z°]+)\.?", answer, re.I | re.A)
    wanted = [match[1].lower() for match in matches(r"\bhow many ([a-z]+)", search.question)[:1]]
    if not parts or not (wanted or parts[2].lower() in keys_of(search.question)):
        return []
    found = number_mentions(text, parts[1], search)
    return [span for span in found if all(unit[1].lower() in wanted for unit in matches("^ ?([a-z°%]+)", after(text, span.end)))]


def mentions_of(text, answer, search):
    is_loose = search.strictness == "words"
    if letter := (search.is_closed or is_loose) and letter_of(answer):
        spans = [Found(*match.span(), None) for match in matches(PATTERNS["letter"], text) if match[0].lower() == letter]
        return [span._replace(is_whole=not touches(PATTERNS["signed"], text, span)) for span in spans]
    if not keys_of(answer):
        return list(symbol_mentions(text, answer))
    if whole_number(answer) is not None and (is_loose or not (search.minds_digits or fits(PATTERNS["code"], answer))):
        numbers = number_mentions(text, answer, search)
        if numbers or not fits(r"^[\d, ]+[, ]\d+$", answer):
            return numbers

    def is_whole(span):
        return not touches(PATTERNS["joined"], text, span) if search.is_closed else is_whole_phrase(text, span, answer, search.question)

    phrases = find_phrase(text, answer, search.strictness, not is_loose and not is_sequence(answer, search.question))
    phrases = [span for span in phrases if answer.lower() != "no" or not fits(PATTERNS["idiom"], after(text, span.end))]
    if not phrases and not is_loose:
        return unitless_mentions(text, answer, search)
    return [span._replace(is_whole=is_loose or is_whole(span)) for span in phrases]


def places_of(text, answer, search):
    value = whole_number(answer)
    if value is None or fits(PATTERNS["code"], answer):
        return affirmed(text, mentions_of(text, answer, search._replace(minds_digits=True)))
    for reading in text, re.sub(r"(?<=\d)[, ](?=\d)", ";", text):
        if found := [number for number in affirmed(reading, numbers_in(reading)) if number.value == value]:
            return found
    return []


def first_option(text, options, search):
    found = [
        (span.start, -span.end, not text.startswith(name, span.start), span._replace(value=value))
        for value, names in enumerate(options)
        for name in names
        for span in mentions_of(text, name, search)
    ]
    apart = []
    for *_, span in sorted(found, key=lambda each: each[:3]):
        if not apart or span.start >= apart[-1].end:
            apart.append(span)
    said = affirmed(text, apart)
    if not said:
        return 1 - apart[0].value if apart and search.is_closed and len(options) == 2 and not differ(apart) else None
    is_settled = is_opening(text, said[0]) and fits(PATTERNS["settlesOption"], after(text, said[0].end))
    places = [text.rfind("="), *(match.start() for match in matches(PATTERNS["conclusion"], text)[-1:])]
    firsts = [next((each for each in said if each.start > place), said[0]) for place in places]
    chosen = said[0] if is_settled or "=" not in text else max(firsts)
    offered = offered_with(text, said, chosen)
    is_whole = stands_alone(text, offered) and any(each.is_whole for each in said if each.value == chosen.value)
    return chosen.value if not differ(offered) and (search.strictness == "words" or is_whole) else None


def entries_of(text, options):
    clauses = re.split(PATTERNS["clauseEnd"], text.strip().lower())
    lists = []
    for clause in clauses:
        listed = re.sub(PATTERNS["listLead"], "", clause, flags=re.A)
        if any(option.isalnum() for option in options):
            listed = re.sub(PATTERNS["listWrap"], " ", listed, flags=re.A)
        lists.append([entry for entry in re.split(PATTERNS["listGap"], listed) if entry])
    first = next((place for place, entries in enumerate(lists) if set(entries) & set(options)), 0)
    entries = lists[first]
    for clause, more in zip(clauses[first + 1 :], lists[first + 1 :]):
        if not more or not set(more) <= set(options) or fits(PATTERNS["listLead"], clause):
            break
        entries += more
    return entries


def side_of(name):
    return next((side for side in PATTERNS["sides"] if name_of(name) in side), None)


def name_of(name):
    return letter_of(name) or name.strip().lower()


def read_symbols(key, response):
    text, is_marked = stated_part(narrowed(response))
    if key["hasSteps"] and not is_marked:
        return []
    options = key["options"]
    entries = entries_of(text, options)
    if key["separator"] == "" and not re.fullmatch(r"[\d\s]*", text):
        number = stated_number(text, key["question"])
        if number and number.is_whole:
            return list(re.match(r"(?:0+(?=\d))?", text[number.start :])[0] + number.value)
    if key["take"] != "one" and fits(PATTERNS["offersAnother"], text):
        return []
    if key["separator"] == "":
        return list("".join(entries))
    if key["take"] != "one":
        return entries
    chosen = first_option(text, [side_of(option) or [option] for option in options], Search(key["question"], "plain", True))
    if chosen is not None:
        return [options[chosen]]
    return [] if len(entries) == 1 and entries[0] in options else entries


def score_symbols(key, response):
    given, answer = read_symbols(key, response), key["answer"]
    agreeing = sum(a == b for a, b in zip(given, answer))
    return given == answer, 2 * agreeing / (len(given) + len(answer))


def parts_of(whole):
    asked = whole.split("\nQuestion: ")[-1]
    question, mark, listed = asked.rpartition("\nA. ")
    choices = [listed]
    for letter in LETTERS[1:]:
        parts = choices[-1].split(f"\n{letter}. ", 1)
        if len(parts) == 1:
            break
        choices[-1:] = parts
    return (question, choices) if mark and len(choices) > 1 else (asked, [])


def lettered_names(choices):
    letters = LETTERS[: len(choices)]
    return [[letter] if name_of(text) in list(letters.lower()) else [letter, text] for letter, text in zip(letters, choices)]


def options_of(key, question, choices):
    answer, wrong = key["answer"], key.get("wrong", [])
    right = [answer, *key.get("accepted", [])]
    right_names = set(map(name_of, right))

    def is_offered(letter):
        is_listed = fits(PATTERNS["lettered"], question) and fits(f"(?<![a-z]){letter} ?[).:] ", question)
        return is_listed or letter.lower() in map(name_of, [*wrong, answer])

    lettered = lettered_names(choices) or [[letter] for letter in LETTERS if is_offered(letter)]
    if letter_of(answer) and (len(lettered) > 1 or len(right) > 1):
        own = [names for names in lettered if names[0].lower() in right_names]
        return [right + sum(own, []), *(names for names in lettered if names not in own)], True
    if not key["isCased"] and all(map(side_of, right + wrong)):
        return [side_of(answer), *(side for side in PATTERNS["sides"] if side != side_of(answer))], True
    rivals = [[name] for name in wrong if name_of(name) not in right_names]
    return [right, *rivals], key.get("metric") == "contains" and bool(key.get("options"))


def asks_spelling(answer, question):
    if not fits(PATTERNS["onSpelling"], question):
        return False
    value = whole_number(answer)
    return bool(find_phrase(question, answer, "words")) if value is None else any(n.value == value for n in numbers_in(question))


def names_all(text, key, choices, search):
    needed, lettered = key["needed"], lettered_names(choices)

    def places_in(names):
        return [span for name in names for span in places_of(text, name, search)]

    found = [places_in(lettered[choices.index(answer)] if answer in choices else [answer]) for answer in needed]
    rivals = key.get("wrong", []) + [name for names, choice in zip(lettered, choices) if choice not in needed for name in names]
    if not all(found) or places_in(rivals):
        return False
    if search.strictness == "words" or search.is_closed:
        return True
    spans = sum(found, [])
    whole = Found(min(span.start for span in spans), max(span.end for span in spans), None)
    tokens = [token for token in tokens_of(text, False, PATTERNS["tokenInList"]) if token.is_word]
    others = [token for token in tokens if not any(token.start < span.end and token.end > span.start for span in spans)]
    in_list = {token.key for token in others if whole.start < token.start < whole.end}
    if "or" in in_list:
        return False
    if all(whole_number(answer) is not None for answer in needed):
        return stands_alone(text, [whole]) and not any(fits(r"^-?\d", token.key) for token in others)
    return in_list <= {"and", *WORDS.articles, *WORDS.prepositions} and is_whole_phrase(text, whole, needed[0], search.question)


def is_right(key, response):
    if response.strip() == key["answer"]:
        return True
    text = stated_part(narrowed(response), "\n" in key["answer"])[0]
    key = json.loads(narrowed(json.dumps(key, ensure_ascii=False)))
    question, choices = parts_of(key["question"])
    names, is_closed = options_of(key, question, choices)
    is_loose = key.get("metric") == "contains"
    minds_digits = not is_loose and not is_closed and asks_spelling(key["answer"], question)
    strictness = "words" if is_loose else "exact" if (key["isCased"] and not is_closed) or minds_digits else "plain"
    if "needed" in key:
        return names_all(text, key, choices, Search(question, strictness, bool(choices)))
    return first_option(text, names, Search(question, strictness, is_closed, minds_digits)) == 0


def score_own(key, response):
    def tidied(text):
        line = " ".join(narrowed(text).split())
        return line if key["isCased"] else line.lower()

    if is_right(key, response):
        return True, 1.0
    said, gold = tidied(stated_part(response, "\n" in key["answer"])[0]), tidied(key["answer"])
    given, answer = (text.split() if " " in gold else list(text.replace(" ", "")) for text in (said, gold))
    return False, 2 * sum(a == b for a, b in zip(given, answer)) / (len(given) + len(answer))


def process_results(doc, results):
    key = json.loads(doc["key"])
    correct, f1 = (score_premises if "premises" in key else score_own if "isCased" in key else score_symbols)(key, results[0].strip())
    return {"exact_match": float(correct), "f1": f1}
