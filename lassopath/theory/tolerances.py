"""Every tolerance behind a verdict. None has a unit.

Columns are taken at unit norm. A correlation or a coefficient is measured against
``scale`` = ‖y‖ + Σ‖zⱼ‖|bⱼ|, the size of the terms whose rounding nobody can avoid.
"""

# The rule for rank is the kernel's: a column is a combination of others if it is within
# DISTANCE of their span, times the `spread` of its coordinates there.
from lassopath._kernel.tolerances import DISTANCE as DISTANCE

# A QR factorisation of many rows can show a distance of up to FACTORED for one of zero.
FACTORED = 1e-12

# A few roundings of a sum. A coefficient under ROUNDING·scale is a rounded zero.
ROUNDING = 1e-14

# A correlation within TIED·scale of its bound counts as tied. That is well above the
# error of a certified path; a column let in wrongly is caught by the penalty it adds.
TIED = 4e-12

# The rounding in a computed combination of columns, per unit of its coordinates.
COMBINED = 1e-13

# A λ within a relative SAME_KNOT of a knot is that knot, as 0.6 is 0.6000000000000001.
SAME_KNOT = 1e-13

# A path's limit may miss y by up to UNSEEN·scale: between nearly equal columns, the
# correlation that would lead it further is the square of that, and lost in rounding.
UNSEEN = 1e-6

# Coefficients that cancel in the fit excuse their own rounding, and no more. With this
# share of their size, `check_optimality` by default allows them 1e-12 of it, which is
# what a path's certificate promises.
CANCELLED = 1e-3

# Where λ is barely above the rounding of the correlations, a certified path's bᵀc can
# fall short of its penalty, but by less than this share of it.
UNRESOLVED = 1e-2

# A path ends within SHORT of the least residual if every relative singular value is
# above REACHED, or is a dependence. `check_optimality` asks the same of any solver.
REACHED, SHORT = 1e-12, 1e-2

# For quantities that have been through a linear solve, and may have lost digits to it.
SOLVED = 1e-9
