"""Seeded mutations of records and model files. A longer hunt: `python -m support.fuzzing 120`."""

import copy
import io
import json
import random
import sys
import time
import warnings
from contextlib import suppress
from functools import cache

import numpy as np

import seedbook as sb
from seedbook.errors import SeedbookError
from seedbook.models import dump_model, parse_model
from seedbook.records import dump_sweep, parse_sweep
from support.model_files import members_of, rewritten
from support.models import classifiers, flats
from support.sweeps_to_record import DESIGNS, swept

ODD_VALUES = [None, True, 0, 1, -1, 3, 0.5, 10**30, 1e300, "", "x", [], {}, [[]], [None], {"a": 1}]


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


def mutate_json(document, chance):
    places = list(places_in(document))
    owner, key = chance.choice(places)
    action = chance.random()
    if action < 0.15:
        del owner[key]
    elif action < 0.45:
        twins = [(o, k) for o, k in places if type(o[k]) is type(owner[key])]
        other, other_key = chance.choice(twins)
        owner[key] = copy.deepcopy(other[other_key])
    else:
        owner[key] = copy.deepcopy(chance.choice(ODD_VALUES))


def mutate_bytes(content, chance):
    at = chance.randrange(len(content))
    return content[:at] + chance.choice([b"", chance.randbytes(1) + content[at + 1 :]])


def mutate_array(content, chance):
    array = np.load(io.BytesIO(content)).copy()
    cells = array[chance.choice(array.dtype.names)] if array.dtype.names else array
    if array.ndim and chance.random() < 0.4:
        array = np.take(array, range(array.shape[-1] // 2), axis=-1)
    elif cells.size and cells.dtype.kind in "iuf":
        odd = np.array(chance.choice([-(10**8), -2, -1, 0, 1, 200, 10**8])).astype(cells.dtype)
        cells.flat[chance.randrange(cells.size)] = odd
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


def try_record(seed):
    """A damaged record gives results or a SeedbookError. Anything else gets out."""
    chance = random.Random(seed)
    sweep, X, y = swept(chance.choice(sorted(DESIGNS)))
    record = json.loads(dump_sweep(sweep))
    mutate_json(record, chance)
    content = json.dumps(record).encode()
    with suppress(SeedbookError):
        loaded = parse_sweep(mutate_bytes(content, chance) if seed % 10 == 0 else content)
        for use in (
            str,
            dump_sweep,
            sb.variance_sources,
            sb.confusion_spread,
            sb.make_requirements,
            lambda damaged: sb.compare(damaged, sweep),
            lambda damaged: compile(sb.make_script(damaged), "script", "exec"),
            lambda damaged: seed % 4 or sb.replay(damaged, X, y),
        ):
            with suppress(SeedbookError):
                str(use(loaded))
        return "used"
    return "refused"


@cache
def model_files():
    return [dump_model(model.fit(*flats())) for model in classifiers().values()]


def try_model(seed):
    """A crafted model loads or gives a SeedbookError, and using it never crashes Python."""
    chance = random.Random(seed)
    content = chance.choice(model_files())
    members = members_of(content)
    if seed % 10 == 0:
        content = mutate_bytes(content, chance)
    elif seed % 10 == 1:
        mutate_json(manifest := json.loads(members["seedbook.json"]), chance)
        content = rewritten(content, manifest=manifest)
    elif seed % 2:
        name = chance.choice([name for name in members if name.endswith(".npy")])
        changed = {name: mutate_array(members[name], chance)}
        content = rewritten(content, members=changed, manifest={"self_check": {}})
    else:
        schema = json.loads(members["schema.json"])
        last_step = schema["content"]["content"]["steps"]["content"][-1]
        mutate_json(chance.choice([schema, last_step, last_step]), chance)
        changed = {"schema.json": json.dumps(schema)}
        content = rewritten(content, members=changed, manifest={"self_check": {}})
    with suppress(SeedbookError):
        model = parse_model(content)
        for method in ("predict", "predict_proba"):
            with suppress(Exception):
                getattr(model, method)(flats(8)[0])
        return "used"
    return "refused"


def hunt(seconds):
    warnings.simplefilter("ignore")
    for attempt in (try_record, try_model):
        end, seed = time.monotonic() + seconds / 2, random.randrange(10**9)
        first = seed
        while time.monotonic() < end:
            print(f"{attempt.__name__}({seed})", end="\r", flush=True)
            try:
                attempt(seed)
            except Exception as error:
                print(f"{attempt.__name__}({seed}) raised {error!r:.200}")
            seed += 1
        print(f"{attempt.__name__}: {seed - first} files tried")


if __name__ == "__main__":
    hunt(float(sys.argv[1]))
