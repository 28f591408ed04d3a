"""Claims about which variables matter, with their error rates.

There are four methods: `active_set`, `stability` (with `halves`), `debiased` (with
`projections`) and `selective` (with `truncated`). They share `data`, `noise`,
`resampling` and the results in `intervals`.
"""
