"""The loop over responses: one thread's share, on columns that all threads share."""

from libc.math cimport sqrt

from lassopath._core cimport Driver
from lassopath._kernel.data.columns cimport Response
from lassopath._kernel.data.dense_matrix cimport COLUMNS, DenseMatrix, Window
from lassopath._kernel.data.design cimport Design
from lassopath._kernel.data.matrix cimport SCRATCH
from lassopath._kernel.proof.record cimport Record
from lassopath._kernel.support.memory cimport Owner, address
from lassopath._kernel.support.vector cimport sum_of_squares
from lassopath._kernel.walk.recovery cimport LAMBDA_MIN

from lassopath._core import OUTCOMES
from lassopath._kernel import tolerances

cdef double SMALLEST_NORM = tolerances.SMALLEST_NORM
cdef double LARGEST_NORM = tolerances.LARGEST_NORM
cdef int OUT_OF_RANGE = -2


cdef class Solver(Owner):
    """A `quick` run certifies its end alone. If that proves nothing, a `thorough` one
    follows the same response again, as `lasso_path` would."""

    cdef Design design
    cdef Response response
    cdef Driver quick, thorough
    cdef double* vectors
    cdef double* products
    cdef double* scratch
    cdef Py_ssize_t group
    cdef bint stops_at_lam

    def __init__(self, Design design, Response response, with_rows, limits):
        self.design, self.response = design, response
        self.stops_at_lam = limits.until is None
        self.thorough = Driver(design, with_rows, limits, False)
        self.group = max(min(64, 2**22 // max(design.matrix.n, design.p)), 1)
        if design.shared_gram:
            self.quick = Driver(design, None, limits, True)
            self.products = self.doubles(NULL, self.group * design.p)
            self.scratch = self.doubles(NULL, SCRATCH)
        self.vectors = self.doubles(NULL, self.group * design.matrix.n)

    def solve(self, DenseMatrix Y, values, excluded=None):
        """Solve for each column of Y, with its own value of the goal.

        Return the solutions as the knots of a record, their worst backward error, and
        why the next response has none: None if there is no next.
        """
        cdef Record solutions = Record(0)
        cdef const double* value = <const double*>address(values)
        cdef const Py_ssize_t* barred = <const Py_ssize_t*>address(excluded)
        cdef Py_ssize_t n = Y.n, p = self.design.p, k, at, count
        cdef int outcome = LAMBDA_MIN
        with nogil:
            for k in range(Y.p):
                at = k % self.group
                if at == 0:
                    count = min(self.group, Y.p - k)
                    Y.read(Window(0, n, k, count, NULL), self.vectors, COLUMNS)
                    if self.products:
                        self.design.matrix.correlate(
                            NULL, p, self.vectors, count, self.products, self.scratch,
                            self.design.pulse)
                self.response.excluded = barred[k] if barred else -1
                outcome = self.solve_one(
                    self.vectors + at * n, self.products + at * p, value[k], solutions)
                if not 0 <= outcome <= LAMBDA_MIN:
                    break
        fault = "out of range" if outcome == OUT_OF_RANGE else OUTCOMES[outcome]
        error = solutions.worst_error(0)
        return solutions.arrays(), error, fault if solutions.count < Y.p else None

    cdef int solve_one(
        self, const double* y, const double* xty, double value, Record solutions
    ) except -1 nogil:
        cdef Py_ssize_t n = self.design.matrix.n, i
        cdef double norm = sqrt(sum_of_squares(n, y))
        for i in range(0 if SMALLEST_NORM <= norm <= LARGEST_NORM else n):
            if y[i] != 0:
                return OUT_OF_RANGE
        self.response.point_at(y, xty, norm)
        self.thorough.goal.value = value
        if self.quick is not None and (value or not self.stops_at_lam):
            self.quick.goal.value = value
            # Near λ = 0 any least-squares solution would pass, so λ must be resolved.
            if self.quick.run() == LAMBDA_MIN and self.quick.recovery.is_resolved(0):
                solutions.append_last_of(self.quick.record)
                return LAMBDA_MIN
        cdef int outcome = self.thorough.run()
        if outcome <= LAMBDA_MIN:
            solutions.append_last_of(self.thorough.record)
        return outcome
