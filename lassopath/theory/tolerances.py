"""Every tolerance behind a verdict. None has a unit.

Columns are taken at unit norm. A correlation or a coefficient is measured against
``scale`` = ‖y‖ + Σ‖zⱼ‖|bⱼ|, the size of the terms whose rounding nobody can avoid.
"""

# A few roundings of a sum. A coefficient under ROUNDING·scale is a rounded zero.
ROUNDING = 1e-14

# A correlation within TIED·scale of its bound counts as tied. That is well above the
# error of a certified path; a column let in wrongly is caught by the penalty it adds.
TIED = 4e-12

# A column within DEPENDENT of the span of others, per unit of its coordinates there,
# is their combination.
DEPENDENT = 1e-13

# A λ within a relative SAME_KNOT of a knot is that knot, as 0.6 is 0.6000000000000001.
SAME_KNOT = 1e-13

# A path's limit may miss y by up to UNSEEN·scale: between nearly equal columns, the
# correlation that would lead it further is the square of that, and lost in rounding.
UNSEEN = 1e-6

# Coefficients that cancel in the fit excuse their own rounding, and no more. With this
# share of their size, `check_optimality` by default allows them 1e-12 of it, which is
# what a path's certificate promises.
CANCELLED = 1e-3

# For quantities that have been through a linear solve, and may have lost digits to it.
SOLVED = 1e-9
