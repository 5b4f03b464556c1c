"""The streaming reader of CSV, TSV, xlsx, Parquet and JSON Lines tables."""
