"""Allocation, BLAS, vector loops, threads and Ctrl-C."""
