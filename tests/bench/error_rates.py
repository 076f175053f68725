"""How often intervals miss and verdicts are wrong. It takes about a quarter of an hour."""

from dataclasses import replace

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, ExtraTreeClassifier

from bench.ratios import Rate
from support import error_rates as rates
from support.error_rates import Case
from support.populations import BETTER, EQUAL, Amounts, Classes

HEADER = ("Case", "Measure", "Seedbook", "Target")
SAMPLES = 200
FACTORS = ("split", "seed")

NEIGHBOURS, RIDGE = KNeighborsClassifier(), Ridge()
ONE_SEED, STRATIFIED = {"model_seeds": 1}, {"stratify": True}
MANY_SPLITS, ONE_SPLIT = {"split_seeds": 25}, {"split_seeds": 1}
MSE, MAE = "neg_mean_squared_error", "neg_mean_absolute_error"

TREE = Case(DecisionTreeClassifier(max_depth=4, max_features=2), Classes((1.2, 1.7)), 200)
EXTRA_TREE = Case(ExtraTreeClassifier(max_depth=3, max_features=1), Classes((1.2, 1.9)), 200)
PLAIN = Case(NEIGHBOURS, Classes((0.9, 1.3)), 200)
RARE = Case(NEIGHBOURS, Classes((0.9, 1.5), (0.9, 0.1)), 100, "balanced_accuracy", STRATIFIED)
EASY = Case(NEIGHBOURS, Classes((2.2, 3)), 60)
SKEWED = Case(RIDGE, Amounts((0.63, 1), np.exp), 300, MSE, ONE_SEED)
GROUPED = Case(GaussianNB(), Classes((1, 1.5), group_size=10), 240)
FOLDS = Case(LinearDiscriminantAnalysis(), Classes((1, 1.4)), 200, options={"cv": 5})
FULL_TREE = Case(DecisionTreeClassifier(), Classes((0.9, 1.5)), 60)

ORDINARY = {
    "Tree": TREE,
    "k-NN": PLAIN,
    "k-NN, ROC AUC": replace(PLAIN, scoring="roc_auc"),
    "Ridge, MSE": Case(RIDGE, Amounts((0.63, 0.9)), 200, MSE, ONE_SEED),
    "Naive Bayes, grouped": GROUPED,
    "LDA, 5 folds": FOLDS,
}
HARD = {
    "k-NN, 10% minority, n = 100, balanced accuracy": RARE,
    "The same, F1": replace(RARE, scoring="f1"),
    "The same, ROC AUC": replace(RARE, scoring="roc_auc"),
    "Tree, 5% minority, balanced accuracy": Case(
        DecisionTreeClassifier(), Classes((0.9, 1.5), (0.95, 0.05)), 200, RARE.scoring, STRATIFIED
    ),
    "k-NN, accuracy near 0.96, n = 60": EASY,
    "Naive Bayes, three classes, n = 40, macro F1": Case(
        GaussianNB(), Classes((2, 3), (0.5, 0.3, 0.2)), 40, "f1_macro", STRATIFIED
    ),
    "Ridge, log-normal target, MSE": SKEWED,
    "The same, R²": replace(SKEWED, scoring="r2"),
    "The same, MAE, 25 splits": replace(SKEWED, scoring=MAE, options=ONE_SEED | MANY_SPLITS),
    "Tree, log-normal target, n = 100, MSE": Case(
        DecisionTreeRegressor(max_depth=3), SKEWED.population, 100, MSE, ONE_SEED
    ),
}
EQUALS = {
    "Tree, 5 × 5": TREE,
    "Tree, one split": replace(TREE, options=ONE_SPLIT),
    "1-NN, 25 splits": replace(PLAIN, model=KNeighborsClassifier(1), options=MANY_SPLITS),
    "Naive Bayes, grouped": GROUPED,
    "LDA, 5 folds": FOLDS,
    "k-NN, 10% minority": RARE,
    "k-NN, 10% minority, one split": replace(RARE, options=STRATIFIED | ONE_SPLIT),
    "Ridge, log-normal target": SKEWED,
}
GAPS = {"k-NN": PLAIN, "k-NN, near 0.96": EASY, "k-NN, 10% minority": RARE, "Ridge, skewed": SKEWED}


def measure():
    yield from _verdicts()
    yield from _intervals()


def _verdicts():
    wrong = []
    for name, case, least in [("Tree", TREE, 0.65), ("Extra tree", EXTRA_TREE, 0.55)]:
        name = f"{name}, `compare_models`"
        found = rates.planned_verdicts(case, SAMPLES, BETTER) == "a_better"
        yield Rate(name, "Gap found", found.mean(), at_least=least)
        wrong.append(np.mean(rates.planned_verdicts(case, SAMPLES, EQUAL) != "cannot_tell"))
        yield Rate(name, "Winner among equals", wrong[-1], at_most=0.09)
    for name, case in EQUALS.items():
        wrong.append(rates.winners_among_equals(case, SAMPLES))
        yield Rate(name, "Winner among equals", wrong[-1], at_most=0.09)
    yield Rate("All of these", "Winner among equals", np.mean(wrong), at_most=0.07)
    looks = rates.winners_at_any_look(PLAIN, SAMPLES)
    yield Rate("k-NN, adding 5 splits up to 30", "Winner among equals at any look", looks)
    for name, case in GAPS.items():
        equivalent, honest = rates.gap_intervals(case, SAMPLES)
        yield Rate(name, 'False "equivalent"', equivalent, at_most=0.05)
        yield Rate(name, "Gap covered or withheld", honest, at_least=0.9)


def _intervals():
    for name, case in ORDINARY.items():
        found = rates.mean_intervals(case, SAMPLES)
        yield Rate(name, "Mean covered", found.covered, at_least=0.9)
        yield Rate(name, "Withheld", found.withheld, at_most=0)
        yield Rate(name, "Width", found.width, at_most=1.25)
    for name, case in HARD.items():
        found = rates.mean_intervals(case, SAMPLES)
        yield Rate(name, "Mean covered or withheld", found.covered + found.withheld, at_least=0.9)
        if found.withheld:
            yield Rate(name, "Withheld", found.withheld)
    for name, case in {"Extra tree": EXTRA_TREE, "Tree": TREE}.items():
        for factor, found in zip(FACTORS, rates.sd_intervals(case, 5), strict=True):
            yield Rate(name, f"SD of the {factor} covered", found.covered, at_least=0.9)
            yield Rate(name, "Width", found.width, at_most=1.25)
    for name, case in {"n = 60": FULL_TREE, "near 0.96": EASY, "10% minority": RARE}.items():
        for bare in (False, True):
            found = rates.sd_intervals(replace(case, model=FULL_TREE.model), 5, bare)
            for factor, sd in zip(FACTORS, found, strict=True):
                title = f"Full tree, {name}{', bare scores' * bare}"
                yield Rate(title, f"SD of the {factor} covered", sd.covered, at_least=0.9)
