"""Makes files, and uses those made elsewhere. The same code runs in a browser and on a desktop."""

import base64
import sys
from pathlib import Path

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

import seedbook as sb
from support.models import classifiers, flats, log_ridge


def make_files():
    X, y = flats()
    typed = X.astype({"town": "category"})
    fitted = {name: model.fit(X, y) for name, model in classifiers().items()}
    fitted["categories"] = HistGradientBoostingClassifier(max_iter=4).fit(typed, y)
    for name, model in fitted.items():
        sb.save_model(model, f"{name}.skops")
    sb.seed_sweep(fitted["forest"], X, y, model_seeds=2, split_seeds=2).save("forest.json")
    seeds = {"model_seeds": 2, "split_seeds": 1, "order_seeds": 2}
    sb.seed_sweep(fitted["network"], X, y, **seeds).save("network.json")
    sb.seed_sweep(log_ridge(), X, X["price"], model_seeds=1, cv=3).save("ridge.json")
    paths = [*Path().glob("*.skops"), *Path().glob("*.json")]
    with np.errstate(invalid="ignore"):
        awkward = [np.array([[-1, 2]]), [50_000_000_000, 2**62 + 1], np.zeros(1) / 0]
    return {
        "bits": sys.maxsize.bit_length() + 1,
        "files": {path.name: base64.b64encode(path.read_bytes()).decode() for path in paths},
        "probabilities": {name: probabilities(model) for name, model in fitted.items()},
        "fingerprints": [sb.fingerprint(data) for data in (X, typed, y, *awkward)],
    }


def use_files(files):
    X, y = flats()
    found = {"probabilities": {}, "replays": {}}
    for name, content in files.items():
        (path := Path(name)).write_bytes(base64.b64decode(content))
        if path.suffix == ".skops":
            found["probabilities"][path.stem] = probabilities(sb.load_model(path))
        else:
            result = sb.replay(path, X, X["price"] if path.stem == "ridge" else y)
            found["replays"][path.stem] = [result.status, list(result.changed)]
    return found


def probabilities(model):
    return model.predict_proba(flats(seed=1)[0]).tolist()
