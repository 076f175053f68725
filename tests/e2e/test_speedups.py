"""The faster NumPy loops give the bits that Pyodide's own give. The cases run inside a cell."""

from pathlib import Path

import pytest

from support.cells import printed

CHECKS = Path(__file__).parent / "in_browser/speedups_checks.py"


@pytest.fixture
def checks(cell_page):
    printed(cell_page, CHECKS.read_text("utf-8"))
    return cell_page


def assert_same_as_stock(page, **counts):
    found = {
        case: printed(page, f"print(differing_seeds({case}, {count}))")
        for case, count in counts.items()
    }
    assert found == dict.fromkeys(counts, "[]")


def test_products_equal_stock(checks):
    assert_same_as_stock(
        checks,
        products=1500,
        large_products=40,
        aliased_products=200,
        products_inside_a_frame=300,
        dots=800,
    )


def test_elementwise_work_equals_stock(checks):
    assert_same_as_stock(
        checks,
        arithmetic=2000,
        overlapping_arithmetic=1500,
        operators=3000,
        reductions=1000,
        masked_assignment=1500,
    )


def test_fitted_weights_equal_stock(checks):
    assert_same_as_stock(checks, fitted_weights=4)


def test_a_browser_without_simd_keeps_the_stock_loops(checks):
    assert printed(checks, "print(survives_a_refused_link())") == "True"
