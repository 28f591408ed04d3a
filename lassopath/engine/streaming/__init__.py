"""Wide data on a disk or on Dask, which are read in a few passes.

The engine follows and certifies the path on a *pool* of columns in memory. One pass
then shows how far all the others stay strictly inside their bounds, and ranks them for
the next pool. `passes` reads X, `margins` is the proof, and `rounds` joins the two.
"""
