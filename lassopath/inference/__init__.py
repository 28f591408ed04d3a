"""Claims about which variables matter, with their error rates.

There are four methods: `active_set`, `stability` (with `halves`), `debiased` (with
`nodewise` and `adjusted`) and `selective` (with `event` and `truncated`). They share
`data`, `fits`, what is assumed of the `noise`, the standard error of `sandwich`, and
the results in `intervals`.
"""
