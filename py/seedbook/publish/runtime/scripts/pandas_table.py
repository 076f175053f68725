"""The files that this reads make one download."""

import io

import pandas as pd

table = pd.read_csv(io.StringIO("a,b\n1,x\n2,y"))
repr(table), table.describe()._repr_html_(), table.groupby("b").mean().to_csv()
