import json

import pandas as pd

from seedbook import inspect_table


def test_real_tables_are_read_as_their_sources_describe_them(shared):
    truths = json.loads((shared / "tables" / "truth.json").read_bytes())
    assert len(truths) >= 10
    for truth in truths:
        reading = inspect_table(shared / "tables" / truth["file"])
        found = reading.to_dict()
        assert not found["ambiguities"]
        if "values" in truth:
            pd.testing.assert_frame_equal(reading.frame, pd.DataFrame(truth["values"]))
            assert reading.decisions.encoding == truth["encoding"]
            continue
        counts = found["rows"], len(found["columns"]), found["missing"], len(found["numeric"])
        names = ("rows", "columns", "missing_cells", "numeric_columns")
        assert counts == tuple(truth[name] for name in names), truth["file"]
        assert truth["target"] in found["columns"]
