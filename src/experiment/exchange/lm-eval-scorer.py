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


def stated_part(response):
    said = re.split(PATTERNS["thoughtEnd"], response, flags=re.I)[-1]
    said = re.split(PATTERNS["thoughtStart"], said, flags=re.I)[0]
    marked = [found[-1][1] for mark in PATTERNS["marks"] if (found := matches(mark, said))]
    return (marked[0], True) if marked else (said, False)


def affirmed(text, found):
    return [own for own in found if not fits(PATTERNS["negation"], before(text, own.start))]


def is_hedged(text, found, chosen):
    runs = [[found[0]]]
    for left, right in zip(found, found[1:]):
        if not fits(PATTERNS["hedge"], text[left.end : right.start]):
            runs.append([])
        runs[-1].append(right)
    return any(own.value != chosen.value for run in runs if chosen in run for own in run)


def spelled(number):
    return str(int(number)) if abs(number) < 1e21 and number == int(number) else str(number)


def numeral_value(numeral):
    plain = re.sub(r"\\[dt]?frac\{(.*)\}\{(.*)\}", r"\1/\2", re.sub("[−–]", "-", numeral))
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
        lead, tail = before(text, match.start()), text[match.end() : match.end() + REACH]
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
    asked = {number.value for number in numbers_in(question)}
    new = [number for number in numbers if number.value not in asked]
    opening = [number for number in numbers[:1] if not re.search("[A-Za-z]", text[: number.start])]

    def after_last(pattern):
        places = [match.start() for match in matches(pattern, text) if match.start() < numbers[-1].start]
        return [number for number in numbers if places and number.start > places[-1]]

    settled = [number for number in opening if fits(PATTERNS["settles"], text[number.end : number.end + REACH])]
    opens_new = [number for number in opening if number in new]
    chosen = (settled or after_last("=") or opens_new or after_last(PATTERNS["resultWord"]) or new or numbers[-1:])[0]
    return None if is_hedged(text, numbers, chosen) else chosen


def mentions(text, option, key):
    if re.fullmatch("[a-z]", option):
        return [match.span() for match in matches(PATTERNS["letter"], text) if match[0].lower() == option]
    if option.isdigit():
        number = stated_number(text, key["question"])
        return [number[:2]] if number and number.value == option else []
    if option.isalpha():
        return [match.span() for match in matches(rf"(?<![a-z\d+^]){option}(?![a-z\d+#]|-(?![a-z\d-]))", text)]
    runs = re.finditer(r"(?:[^\w\n]|_)+", text)
    return [run.span() for run in runs if re.sub(r"[\s\\]", "", run[0]).lstrip("*`\"'$:").rstrip("*`\"'$.!") == option]


def first_option(text, key):
    options = key["options"]
    named = sorted(Found(*span, option) for option in options for span in mentions(text, option, key))
    if said := affirmed(text, named):
        chosen = next((own for own in said if own.start > text.rfind("=")), said[0])
        return None if is_hedged(text, said, chosen) else chosen.value
    left = set(options) - {own.value for own in named}
    return left.pop() if named and len(options) == 2 and left else None


def read_symbols(key, response):
    text, is_marked = stated_part(re.sub("[０-９．－]", lambda match: unicodedata.normalize("NFKC", match[0]), response))
    if key["hasSteps"] and not is_marked:
        return []
    line = re.sub(PATTERNS["listLead"], "", text.strip().lower().split("\n")[0], flags=re.A)
    if any(option.isalnum() for option in key["options"]):
        line = re.sub(r"[\[\]()]", " ", line)
    entries = [entry for entry in re.split(PATTERNS["listGap"], line) if entry]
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


def process_results(doc, results):
    key = json.loads(doc["key"])
    correct, f1 = (score_premises if "premises" in key else score_symbols)(key, results[0].strip())
    return {"exact_match": float(correct), "f1": f1}
