"""Explain every row of a table in the current process, in a process pool or on a Dask cluster."""
