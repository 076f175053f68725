"""A quick form of `build.py bench error_rates`: few samples, so the limits allow for chance."""

from dataclasses import replace

import pytest
from scipy.stats import binom

from bench import error_rates as cases
from support import error_rates as rates
from support.populations import BETTER, EQUAL


def at_most(rate, samples):
    """The share that a true `rate` passes once in twenty times."""
    return binom.ppf(0.95, samples, rate) / samples


@pytest.mark.parametrize(
    "case", [cases.RARE, cases.EASY, cases.SKEWED], ids=["rare", "easy", "skewed"]
)
def test_the_mean_is_covered_on_hard_data(case):
    found = rates.mean_intervals(case, 80, fits=60)
    assert 1 - found.covered <= at_most(0.1, 80)


def test_ordinary_data_keeps_its_interval_and_nearly_its_width():
    found = rates.mean_intervals(cases.PLAIN, 40, fits=30)
    assert found.withheld == 0
    assert 1 <= found.width <= 1.25


def test_the_sd_of_a_seed_that_breaks_ties_is_covered():
    rare = replace(cases.RARE, model=cases.FULL_TREE.model)
    assert rates.sd_intervals(rare, 2, bare=True)[1].covered >= 0.9


def test_models_that_tie_on_few_rows_are_not_called_equivalent():
    equivalent, covered = rates.gap_intervals(cases.EASY, 60, fits=40)
    assert equivalent <= 0.05
    assert covered >= 0.9


def test_two_test_rows_of_a_rare_class_name_no_winner():
    case = replace(cases.RARE, options={"stratify": True, "split_seeds": 1})
    assert rates.winners_among_equals(case, 100) <= 0.09


def test_the_plan_finds_a_gap_under_much_seed_luck_and_invents_none():
    found, among_equals = (rates.planned_verdicts(cases.EXTRA_TREE, 20, r) for r in (BETTER, EQUAL))
    assert (found != "a_better").mean() <= at_most(0.45, 20)
    assert (among_equals != "cannot_tell").mean() <= at_most(0.05, 20)
