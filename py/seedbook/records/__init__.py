"""Records of sweeps: versioned JSON that can be read, replayed, and turned into a script."""

from seedbook.records.reading import load_sweep as load_sweep
from seedbook.records.reading import parse_sweep as parse_sweep
from seedbook.records.writing import dump_sweep as dump_sweep
from seedbook.records.writing import save_sweep as save_sweep
