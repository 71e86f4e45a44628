"""Loads a Lengthwise task's items, and scores answers as Lengthwise does."""

import json
import re
import unicodedata
from collections import namedtuple
from pathlib import Path

TERM = r"[^\W_]+(?:_[^\W_]+)*"
STATEMENT = re.compile(rf"(?<![^\W\d_])(?:not all|all|no|some) {TERM} (?:are not|are) {TERM}")
RESTATED_QUERY = re.compile(r"^[^:]{0,12}hypothesis\W*:[^:]{0,200}?premises\W*:", re.I | re.A)
# Those of Lengthwise's own scorer, filled in when the task is exported.
PATTERNS = {}
REACH = 40

Found = namedtuple("Found", "start end value")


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


def stated_part(response):
    said = re.split(PATTERNS["thoughtEnd"], response, flags=re.I)[-1]
    said = re.split(PATTERNS["thoughtStart"] + "|" + PATTERNS["runOn"], said, flags=re.I)[0]
    marked = [found[-1][1] for mark in PATTERNS["marks"] if (found := matches(mark, said))]
    return (marked[0], True) if marked else (said, False)


def affirmed(text, found):
    return [own for own in found if not fits(PATTERNS["negation"], before(text, own.start))]


def is_hedged(text, found, chosen):
    runs = [[found[0]]]
    for left, right in zip(found, found[1:]):
        gap = text[left.end : right.start]
        if not fits(PATTERNS["hedge"], gap) or (gap in (", ", " (") and fits(PATTERNS["goesOn"], after(text, right.end))):
            runs.append([])
        runs[-1].append(right)
    return any(own.value != chosen.value for run in runs if chosen in run for own in run)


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


def stated_number(text, question):
    """None also where it is offered together with another."""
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
    return chosen[0] if chosen and not is_hedged(text, numbers, chosen[0]) else None


def mentions(text, option, key):
    if re.fullmatch("[a-z]", option):
        return [match.span() for match in matches(PATTERNS["letter"], text) if match[0].lower() == option]
    if option.isdigit():
        number = stated_number(text, key["question"])
        return [number[:2]] if number and number.value == option else []
    if option.isalpha():
        found = matches(rf"(?<![a-z\d+^]){option}(?![a-z\d+#]|-(?![a-z\d-]))", text)
        return [match.span() for match in found if option != "no" or not fits(PATTERNS["idiom"], after(text, match.end()))]
    runs = re.finditer(r"(?:[^\w\n]|_)+", text)
    return [run.span() for run in runs if re.sub(r"[\s\\]", "", run[0]).lstrip("*`\"'$:").rstrip("*`\"'$.!") == option]


def first_option(text, key):
    options = key["options"]
    names = {option: next((side for side in PATTERNS["sides"] if option in side), [option]) for option in options}
    named = sorted(Found(*span, option) for option in options for name in names[option] for span in mentions(text, name, key))
    if said := affirmed(text, named):
        is_settled = is_opening(text, said[0]) and fits(PATTERNS["settlesOption"], after(text, said[0].end))
        places = [text.rfind("="), *(match.start() for match in matches(PATTERNS["conclusion"], text)[-1:])]
        firsts = [next((own for own in said if own.start > place), said[0]) for place in places]
        chosen = said[0] if is_settled or "=" not in text else max(firsts)
        return None if is_hedged(text, said, chosen) else chosen.value
    left = set(options) - {own.value for own in named}
    return left.pop() if named and len(options) == 2 and left else None


def entries_of(text, options):
    lists = []
    for clause in re.split(PATTERNS["clauseEnd"], text.strip().lower()):
        listed = re.sub(PATTERNS["listLead"], "", clause, flags=re.A)
        if any(option.isalnum() for option in options):
            listed = re.sub(PATTERNS["listWrap"], " ", listed, flags=re.A)
        lists.append([entry for entry in re.split(PATTERNS["listGap"], listed) if entry])
    return next((entries for entries in lists if set(entries) & set(options)), lists[0])


def read_symbols(key, response):
    text, is_marked = stated_part(re.sub("[０-９Ａ-Ｚａ-ｚ．－]", lambda match: unicodedata.normalize("NFKC", match[0]), response))
    if key["hasSteps"] and not is_marked:
        return []
    entries = entries_of(text, key["options"])
    if key["separator"] == "":
        number = None if re.fullmatch(r"[\d\s]*", text) else stated_number(text, key["question"])
        if not number:
            return list("".join(entries))
        return list(re.match(r"(?:0+(?=\d))?", text[number.start :])[0] + number.value)
    if key["take"] != "one":
        return entries
    if chosen := first_option(text, key):
        return [chosen]
    return [] if len(entries) == 1 and entries[0] in key["options"] else entries


def score_symbols(key, response):
    given, answer = read_symbols(key, response), key["answer"]
    agreeing = sum(a == b for a, b in zip(given, answer))
    return given == answer, 2 * agreeing / (len(given) + len(answer))


def score_own(key, response):
    def narrowed(text):
        return re.sub("[０-９Ａ-Ｚａ-ｚ．－]", lambda match: unicodedata.normalize("NFKC", match[0]), text)

    def tidied(text):
        line = " ".join(narrowed(text).split())
        return line if key["isCased"] else line.lower()

    def spaced(text):
        return " " + " ".join(re.sub(r"[,;]|\.(?= |$)", " ", tidied(text)).split()) + " "

    def is_number(answer):
        return re.fullmatch(r"[$€£]?-?(0|[1-9]\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?%?", answer, re.A)

    def forms(answer):
        whole = tidied(answer)
        if is_number(answer):
            return [whole, *(number.value for number in numbers_in(answer))]
        return [whole] if key["isCased"] else [whole, re.sub(r"([^ .])\.$", r"\1", whole)]

    def readings(text):
        wants_number = is_number(key["answer"]) and not re.fullmatch(r"[\d\s]*", text, re.A)
        if wants_number and affirmed(text, numbers_in(text)):
            number = stated_number(text, key["question"])
            return [number.value] if number else []
        whole = tidied(text)
        found = [re.fullmatch(r".*(?: is|:| =) (.+)", whole), "options" in key and re.match(r"\(?([^.,:;!)]+)[.,:;!)]", whole)]
        parts = [whole, *(match[1] for match in found if match)]
        return [form for part in parts for form in (part, part.lstrip("*`\"'“”‘’ ").rstrip("*`\"'“”‘’.! "))]

    text, gold = stated_part(narrowed(response))[0], tidied(key["answer"])
    if "needed" in key:
        correct = all(spaced(own) in spaced(text) for own in key["needed"])
    else:
        said = readings(text)
        correct = any(form in said for own in [key["answer"], *key.get("accepted", [])] for form in forms(own))
    if correct or tidied(response) == gold:
        return True, 1.0
    given, answer = (own.split() if " " in gold else list(own.replace(" ", "")) for own in (tidied(text), gold))
    return False, 2 * sum(a == b for a, b in zip(given, answer)) / (len(given) + len(answer))


def process_results(doc, results):
    key = json.loads(doc["key"])
    correct, f1 = (score_premises if "premises" in key else score_own if "isCased" in key else score_symbols)(key, results[0].strip())
    return {"exact_match": float(correct), "f1": f1}
