"""Every tolerance of the engine, with its reason.

None has a unit. The kernel scales y and each column to about unit norm, and
measures a coefficient or a correlation against ``scale`` = ‖y‖ + ‖b‖₁, the size
of the terms whose rounding no solver can avoid.
"""

import sys

EPS = sys.float_info.epsilon

# The backward error accepted from the tableau, the rebuilt tableau, QR, and QR
# with refinement. Each stage has room for the error that it inherits, and the
# last leaves half of the promised 1e-12 for the rounding of the check itself.
CERTIFIED = (1e-13, 1.5e-13, 2.5e-13, 5e-13)
# A path found on a factor of a Gram matrix also carries that factor's error.
AUDITED = 8e-13

# A backward error above STRAINED is on its way to failing, so from then on the
# tableau spends more on each column that it takes in.
STRAINED = 8 * EPS

# A target correlation under NOISE·scale is rounding. Following it would fit knots
# to noise, and would lose the support of a noiseless response.
NOISE = 50 * EPS

# Under DOUBT·scale, the tableau's own rounding may be all there is to a value,
# so it is recomputed from the data before anything is decided.
DOUBT = 1e-11

# A target coefficient above VANISHING·scale is never taken for a rounded zero:
# dropping it would move the fit by more than half the digits.
VANISHING = 1e-7

# Two events are one if they are within a relative NEAR in λ and the later has
# under TIE·scale left to go. Rounding splits exact ties by more than the real gaps
# of the Mairal-Yu paths, so pairs that meet the first test alone are refined.
NEAR = 1e-8
TIE = 128 * EPS

# A nearly dependent column's coefficient magnifies the rounding of the data. After
# refinement, it is tied if dropping it moves its correlation by under ROUNDED·scale.
ROUNDED = 2 * EPS

# A correlation within RIDING·scale of its bound, at both ends of a segment, is noted
# as tied. It is above any error that is certified, so that no tie goes unnoted.
RIDING = 1e-12

# Refinement has converged once a correction is below SETTLED·scale: the next one
# would be smaller by as much again.
SETTLED = 1e-9

# The tableau squares the condition number, so a squared distance from the active
# span under PIVOT has too few digits left. Its rounding also grows with the square
# of the column's coordinates in that span, by PIVOT_GROWTH.
PIVOT = 1e-10
PIVOT_GROWTH = 1e-13

# The one rule for numerical rank: a unit column depends on others if it is within
# DISTANCE of their span, times an eighth of its coordinates there if that is more.
DISTANCE = 2e-14

# A correlation too small for the certificate to see is followed only if the column's
# distance is above CLEAR_DISTANCE times its coordinates. Every column is that clear
# when the least singular value is above 1e-12.
CLEAR_DISTANCE = 5e-13

# Above this squared distance between active columns, the tableau is safe again.
WELL_CONDITIONED = 1e-7

# The tableau cannot tell who enters once a bound λ·w is down to its rounding. QR
# takes over from the last knot where every bound was above RESOLVED·scale.
RESOLVED = 1e-10

# QR follows a doubtful path again from λmax if that takes under CHEAP_QR products.
CHEAP_QR = 2e7

# QR runs for PATIENCE knots, twice as many each time, before the tableau is retried.
PATIENCE = 16

# The end of a path is refined if its RSS exceeds that of least squares by this share.
EXCESS = 1e-6

# A certified solution has its ℓ1 norm or its residual norm within this share of the
# goal. The residual also has the rounding of the coefficients, TIE·scale.
MET = 1e-10

# A residual norm is reached if it is within EXACT_FIT·scale of the least there is.
EXACT_FIT = 1e-12

# A step that lowers λ by less than this share has gained nothing. After STALLS of them
# in a row, no resting variable may stop the next at once. The walk is stuck after
# MOST_STALLS for each column, or after MOST_PIVOTS for each variable tied at one knot.
CRAWL = 16 * EPS
STALLS = 3
MOST_STALLS = 4
MOST_PIVOTS = 20

# Norms within these limits keep their squares, λ and the coefficients in range.
SMALLEST_NORM = 1e-140
LARGEST_NORM = 1e140

# A given Gram matrix, scaled to a unit diagonal, may be asymmetric by ASYMMETRY and
# have eigenvalues down to −INDEFINITE·p: forming it rounds that much. Xᵀy may leave
# its range by INCONSISTENT, about the square root of that.
ASYMMETRY = 1e-12
INDEFINITE = 64 * EPS
INCONSISTENT = 1e-5

# QR runs on a Cholesky factor of that matrix, with the least of these shifts that
# lets one exist. The shift adds to the backward error, so the last is under 5e-13.
GRAM_SHIFTS = (4 * EPS, 32 * EPS, 256 * EPS, 1024 * EPS)

# Below RSS_CANCELLED·scale, a Gram matrix gives a residual too few correct digits.
RSS_CANCELLED = 1e-5
