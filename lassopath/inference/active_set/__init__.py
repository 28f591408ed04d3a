"""Selecting the relevant variables with a controlled chance of any false one.

`estimator` turns y into efficient estimates, and `null` describes them when the
variables are irrelevant. `shape` shares the error among the variables,
`calibration` scales that shape to the level α, `build` joins them, and `rule`
applies the result.
"""
