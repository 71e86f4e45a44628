"""Layer curves from scikit-learn, on the given folds.

Usage: probes.py PROBLEM.json ACTIVATIONS.f32 OUT.json [--timed]

Timed, it runs as people would: on float32, to the default tolerance, and here on one thread.
"""

import json
import sys
import time

import numpy as np
import sklearn
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import accuracy_score, r2_score, roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

problem_path, activations_path, out_path = sys.argv[1:4]
is_timed = "--timed" in sys.argv
precision, tolerance = (np.float32, 1e-4) if is_timed else (np.float64, 1e-7)
threadpool_limits(1 if is_timed else None)
with open(problem_path, encoding="utf-8") as file:
    problem = json.load(file)
folds = np.array(problem["folds"])
activations = np.fromfile(activations_path, np.float32).reshape(len(folds), problem["layers"] + 1, -1)


def score(target, features, labels, penalty):
    labels = np.array(labels)
    model = Ridge(alpha=penalty) if target == "length" else LogisticRegression(C=1 / penalty, tol=tolerance, max_iter=5000)
    predicted = cross_val_predict(
        make_pipeline(StandardScaler(), model),
        np.array(features, precision),
        labels,
        cv=PredefinedSplit(folds),
        method="decision_function" if target == "correctness" else "predict",
    )
    if target != "correctness":
        return (r2_score if target == "length" else accuracy_score)(labels, predicted)
    # Each fold's AUC, weighted by its number of (right, wrong) pairs.
    mixed = [folds == fold for fold in set(folds) if len(set(labels[folds == fold])) == 2]
    pairs = [labels[held].sum() * (1 - labels[held]).sum() for held in mixed]
    return np.average([roc_auc_score(labels[held], predicted[held]) for held in mixed], weights=pairs)


curves = {}
for target, given in problem["targets"].items():
    start = time.perf_counter()
    by_layer = {
        name: [score(target, layer, given[key], problem["penalty"]) for layer in activations.swapaxes(0, 1)]
        for name, key in [("scores", "labels"), ("controls", "shuffled")]
    }
    curves[target] = {**by_layer, "surface": score(target, given["surface"], given["labels"], problem["surfacePenalty"])}
    if is_timed:
        curves[target]["seconds"] = time.perf_counter() - start

with open(out_path, "w", encoding="utf-8") as out:
    json.dump({"scikitLearn": sklearn.__version__, "curves": curves}, out, indent=1)
