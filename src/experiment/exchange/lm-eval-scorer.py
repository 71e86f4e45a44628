"""Loads a Lengthwise task's items, and scores answers as Lengthwise does."""

import json
import re
import unicodedata
from pathlib import Path

TERM = r"[^\W_]+(?:_[^\W_]+)*"
STATEMENT = re.compile(rf"(?<![^\W\d_])(?:not all|all|no|some) {TERM} (?:are not|are) {TERM}")
RESTATED_QUERY = re.compile(r"^[^:]{0,12}hypothesis\W*:[^:]{0,200}?premises\W*:", re.I | re.A)


def load_items(**_):
    import datasets

    with open(Path(__file__).with_name("items.jsonl"), encoding="utf-8") as lines:
        return {"test": datasets.Dataset.from_list([json.loads(line) for line in lines])}


def score_premises(key, response):
    text = RESTATED_QUERY.sub("", re.split("<STOP>", response, flags=re.I)[0])
    text = re.sub("[*`\"'“”‘’]", "", unicodedata.normalize("NFKC", text).lower())
    named, gold = set(STATEMENT.findall(" ".join(text.split()))), set(key["premises"])
    return named == gold, 2 * len(named & gold) / (len(named) + len(gold))


def read_symbols(key, response):
    parts = re.split(r"answer(?:\**:| is)", response.lower())
    if key["hasSteps"] and len(parts) == 1:
        return []
    line = parts[-1].strip().split("\n")[0]
    words = [word for word in re.split("[\\s,.;:*`\"'“”‘’]+", line) if word]
    if key["separator"] == "":
        return list("".join(words))
    named = set(words) & set(key["options"])
    return list(named) if key["take"] == "one" and len(named) == 1 else words


def score_symbols(key, response):
    given, answer = read_symbols(key, response), key["answer"]
    matches = sum(a == b for a, b in zip(given, answer))
    return given == answer, 2 * matches / (len(given) + len(answer))


def process_results(doc, results):
    key = json.loads(doc["key"])
    correct, f1 = (score_premises if "premises" in key else score_symbols)(key, results[0].strip())
    return {"exact_match": float(correct), "f1": f1}
