"""Every source of chance inside an estimator is reached, and nothing of the caller's is touched."""

import random

import numpy as np
import pytest
from sklearn.compose import ColumnTransformer
from sklearn.datasets import load_digits, load_wine
from sklearn.ensemble import RandomForestClassifier, VotingClassifier
from sklearn.feature_selection import SelectKBest, mutual_info_classif
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold, train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.random_projection import GaussianRandomProjection
from sklearn.tree import ExtraTreeClassifier

import seedbook as sb
from seedbook.estimators.order import TwoStreams
from seedbook.sweeps.estimator import plan_estimator

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
X, y = load_wine(return_X_y=True)
X = StandardScaler().fit_transform(X)


def sweep_of(estimator, X=X, y=y, **options):
    return sb.seed_sweep(estimator, X, y, **{"split_seeds": 1, "model_seeds": 3, **options})


def predictions(sweep):
    return [run.predictions.tolist() for run in sweep.runs]


def test_nested_seeds_are_set_at_every_depth_and_recorded():
    inner = make_pipeline(GaussianRandomProjection(3, random_state=0))
    model = Pipeline(
        [
            ("columns", ColumnTransformer([("all", inner, slice(13))])),
            ("tree", ExtraTreeClassifier()),
        ]
    )
    sweep = sweep_of(model)
    nested = "columns__all__gaussianrandomprojection__random_state"
    assert [seeds["tree__random_state"] for seeds in sweep.seeds.values()] == [0, 1, 2]
    assert len({seeds[nested] for seeds in sweep.seeds.values()} - {0, 1, 2}) == 3
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
    for seed, seeds in sweep.seeds.items():
        model.set_params(**seeds).fit(X_train, y_train)
        assert model.score(X_test, y_test) == sweep.scores[0, seed]


def test_an_ensembles_members_get_distinct_seeds():
    voters = VotingClassifier([(f"tree{i}", ExtraTreeClassifier()) for i in range(15)])
    sweep = sweep_of(voters, *load_digits(return_X_y=True), model_seeds=1)
    assert len(set(sweep.seeds[0].values())) == 15
    assert sweep.mean > 0.93  # Identical members score about 0.75.


def test_a_searchs_splitter_is_copied_and_seeded():
    folds = KFold(2, shuffle=True)
    search = GridSearchCV(ExtraTreeClassifier(), {"max_depth": [2, 3]}, cv=folds)
    plan = plan_estimator(sb.Sweep, search, X, y)
    assert plan.fit(1).cv.random_state == plan.table.seeds[1]["cv.random_state"]
    assert plan.fit(1).cv.random_state != plan.fit(2).cv.random_state
    assert folds.random_state is None
    assert (
        "cv.random_state"
        not in plan_estimator(sb.Sweep, search.set_params(cv=KFold(2)), X, y).table.seeds[0]
    )


def test_a_seed_inside_a_grid_is_reported():
    grid = [{"tree__random_state": [1, 2]}, {"tree": [RandomForestClassifier(2, random_state=3)]}]
    search = GridSearchCV(Pipeline([("tree", ExtraTreeClassifier())]), grid, cv=2)
    assert "param_grid[tree__random_state]" in str(sweep_of(search, model_seeds=1))


def test_a_generator_is_replaced_and_left_untouched():
    generator = np.random.RandomState(5)
    model = ExtraTreeClassifier(random_state=generator)
    sweep = sweep_of(model)
    assert predictions(sweep) == predictions(sweep_of(ExtraTreeClassifier()))
    assert sweep.seeds[2] == {"random_state": 2}
    assert model.random_state is generator
    assert generator.rand() == np.random.RandomState(5).rand()


def test_global_generators_are_pinned_and_restored():
    # Ties make the selection depend on the noise that it draws from the global generator.
    coarse = np.random.RandomState(0).randint(2, size=(len(y), 30)).astype(float)
    model = make_pipeline(SelectKBest(mutual_info_classif, k=2), LogisticRegression())
    results = []
    for outside in (1, 2):
        np.random.seed(outside)
        random.seed(outside)
        results.append(predictions(sweep_of(model, coarse, model_seeds=2)))
        assert np.random.rand() == np.random.RandomState(outside).rand()
        assert random.random() == random.Random(outside).random()
    assert results[0] == results[1]
    assert results[0][0] != results[0][1]


def test_a_seed_without_effect_is_called_that():
    sweep = sweep_of(LogisticRegression(), X[:, :2], split_seeds=3)
    sources = sb.variance_sources(sweep)
    assert "The seed had no effect" in str(sweep)
    assert "seed had no effect" in sources.view().sentence
    assert sources.only["model"].high == 0
    assert "no effect" not in str(sweep_of(ExtraTreeClassifier()))


@pytest.mark.parametrize("wrap", [lambda mlp: mlp, lambda mlp: GridSearchCV(mlp, {}, cv=2)])
def test_early_stopping_with_text_labels(wrap):
    model = wrap(MLPClassifier((4,), early_stopping=True, max_iter=5))
    original = MLPClassifier._score
    sweep = sweep_of(model, y=np.array(["Barolo", "Grignolino", "زعفران"])[y], model_seeds=2)
    assert predictions(sweep) == predictions(sweep_of(model, model_seeds=2))
    assert sb.confusion_spread(sweep).labels == ("Barolo", "Grignolino", "زعفران")
    assert MLPClassifier._score is original


def test_a_warm_start_never_carries_over():
    fitted = MLPClassifier((4,), max_iter=3, warm_start=True).fit(X, y)
    weights = fitted.coefs_[0].copy()
    assert predictions(sweep_of(fitted)) == predictions(sweep_of(MLPClassifier((4,), max_iter=3)))
    assert np.array_equal(fitted.coefs_[0], weights)


def test_the_estimator_is_kept_as_it_was():
    model = ExtraTreeClassifier(max_depth=2)
    sweep = sweep_of(model)
    model.set_params(max_depth=9)
    assert sweep.estimator.max_depth == 2


def test_an_unseeded_cv_repeats():
    folds = KFold(3, shuffle=True)
    first, second = (sweep_of(ExtraTreeClassifier(), cv=folds) for _ in range(2))
    assert predictions(first) == predictions(second)
    assert folds.random_state is None


def test_two_streams_keep_weights_and_order_apart():
    def first_layer(generator, **options):
        return (
            MLPRegressor(hidden_layer_sizes=(4,), max_iter=1, random_state=generator, **options)
            .fit(X, y)
            .coefs_[0]
        )

    frozen = {"solver": "sgd", "learning_rate_init": 1e-300}
    assert np.array_equal(first_layer(TwoStreams(3, 8), **frozen), first_layer(3, **frozen))
    one, other = (first_layer(TwoStreams(3, order), batch_size=8) for order in (0, 1))
    assert not np.allclose(one, other)


def test_a_networks_seed_is_said_to_mix_weights_and_order():
    sweep = sweep_of(MLPClassifier((4,), max_iter=1), split_seeds=2)
    for result in (sweep, sb.variance_sources(sweep)):
        assert "its initial weights, its batch order" in str(result)


def test_order_seeds_add_an_axis():
    def network(batch_size):
        return make_pipeline(
            MLPRegressor(hidden_layer_sizes=(4,), max_iter=3, batch_size=batch_size)
        )

    small, whole = (sweep_of(network(size), order_seeds=2).scores for size in (8, 133))
    assert small.shape == (1, 3, 2)
    assert np.abs(np.diff(small, axis=2)).min() > 1e-6
    # One batch of all rows makes their order irrelevant, so only the weights are left.
    assert np.abs(np.diff(whole, axis=2)).max() < 1e-12 < np.abs(np.diff(whole, axis=1)).min()


def test_a_pipelines_cache_does_not_hand_one_seeds_draws_to_the_next(tmp_path):
    cached, plain = (
        sb.seed_sweep(
            make_pipeline(SelectKBest(drawn_scores, k=1), GaussianNB(), memory=memory),
            X,
            y,
            split_seeds=1,
        )
        for memory in (str(tmp_path), None)
    )
    assert plain.std > 0
    assert cached.scores.tolist() == plain.scores.tolist()


def drawn_scores(X, y):
    return np.random.rand(X.shape[1])
