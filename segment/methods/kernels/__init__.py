"""The compiled loops behind k-means and Ward.

A kernel allocates nothing and releases the GIL: the plain function above it makes the arrays, and its callers bring
the threads. Compiled code may call across files only into `lanes.py` and `packing.py`, whose edits renew the cache.
"""
