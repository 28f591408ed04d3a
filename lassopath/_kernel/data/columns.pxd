from lassopath._kernel.support.memory cimport Owner


cdef class Columns(Owner):
    cdef readonly Py_ssize_t p
    cdef readonly object lengths
    cdef readonly bint has_extreme_column
    cdef public bint is_squared  # the user gave only a Gram matrix
    cdef Py_ssize_t rows, max_rank
    cdef double l2, rounding, least_weight, greatest_weight
    cdef bint normalize, least_angle
    cdef object penalty

    # By column of X. The first three are as the user gave them, or NULL.
    cdef const double* given_weight
    cdef const double* lower
    cdef const double* upper
    cdef double* length
    cdef double* factor
    cdef double* norm
    cdef double* weight
    cdef double* ridge
    cdef double* only_side

    cdef void measure(self, Py_ssize_t j, double squares) noexcept nogil
    cdef void measure_all(self, const double* squares) noexcept nogil
    cdef void summarise(self) noexcept nogil


cdef class Response:
    cdef object arrays
    cdef const double* y
    cdef const double* xty
    cdef double factor, norm, squares
    cdef Py_ssize_t excluded

    cdef void point_at(
        self, const double* y, const double* xty, double norm) noexcept nogil
    cdef void write(self, Py_ssize_t n, double* out) noexcept nogil
