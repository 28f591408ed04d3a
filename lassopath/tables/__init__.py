"""Table files as people save them, read into regression problems.

`reading` picks the reader for a file, `layout` finds the table in it, and
`regression` turns that table into X and y. What a column means is decided in
`lassopath.frames`, by the same code as for data frames.
"""

from lassopath.errors import import_extra

for _module in ("charset_normalizer", "pyarrow"):
    import_extra(_module, "tables")
