"""Claims about which variables matter, with their error rates.

There are four methods: `active_set`, `stability` (with `halves`), `debiased` (with
`projections` and `adjusted`) and `selective` (with `event` and `truncated`). They share
`data`, `noise`, `resampling` and the results in `intervals`.
"""
