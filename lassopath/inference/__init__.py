"""Claims about which variables matter, with their error rates.

There are five methods: `active_set`, `stability` (with `halves`), `debiased` (with
`nodewise` and `adjusted`), `selective` (with `event` and `truncated`) and `treatment`.
They share `data`, `fits`, what is assumed of the `noise`, the standard error of
`sandwich`, and the results in `intervals`.
"""
