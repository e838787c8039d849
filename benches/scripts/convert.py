"""Usage: convert.py FROM.csv TO. Saves a CSV file as Stata, Excel or Parquet, by the extension."""

import sys

import polars

table, target = polars.read_csv(sys.argv[1]), sys.argv[2]
if target.endswith(".dta"):
    table.to_pandas().to_stata(target, write_index=False, version=118)
elif target.endswith(".xlsx"):
    table.write_excel(target)
else:
    table.write_parquet(target)
