//! CSV, Stata, Excel and Parquet files as frames.
