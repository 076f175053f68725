"""Separating an MLP's batch order from its initial weights."""

import sys
from typing import Any

import numpy as np

from seedbook.errors import SeedbookError
from seedbook.estimators.seeding import final_step
from seedbook.i18n import t


class TwoStreams(np.random.RandomState):
    """Draws initial weights from one seed, and every shuffle from another."""

    def __init__(self, model_seed: int, order_seed: int) -> None:
        super().__init__(model_seed)
        self.order = np.random.RandomState(order_seed)

    def shuffle(self, x: Any) -> None:
        self.order.shuffle(x)


def networks() -> Any:
    """scikit-learn's MLP module if anything has imported it. Otherwise no model is an MLP."""
    return sys.modules.get("sklearn.neural_network")


def is_network(model: Any) -> bool:
    module = networks()
    return module is not None and isinstance(model, module.MLPClassifier | module.MLPRegressor)


def shuffles_batches(estimator: Any) -> bool:
    model = final_step(estimator)[1]
    return is_network(model) and model.solver != "lbfgs" and bool(model.shuffle)


def check_order_can_vary(estimator: Any) -> None:
    model = final_step(estimator)[1]
    if not is_network(model):
        raise SeedbookError(t("sweep.error.order_estimator", name=type(model).__name__))
    if not shuffles_batches(model):
        setting = "solver='lbfgs'" if model.solver == "lbfgs" else "shuffle=False"
        raise SeedbookError(t("sweep.error.order_setting", setting=setting))
