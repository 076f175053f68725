"""Model files: a fitted estimator with its versions and a self-check, safe to open."""

from seedbook.models.archive import dump_model as dump_model
from seedbook.models.archive import load_model as load_model
from seedbook.models.archive import parse_model as parse_model
from seedbook.models.archive import save_model as save_model
