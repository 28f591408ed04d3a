from lassopath._kernel.memory cimport Owner
from lassopath._kernel.pulse cimport Pulse


cdef inline int abstract() except -1 with gil:
    raise NotImplementedError


cdef class Design(Owner):
    cdef readonly Py_ssize_t p
    cdef readonly object lengths
    cdef readonly bint has_extreme_column
    cdef public bint is_squared  # the user gave only a Gram matrix
    cdef Pulse pulse
    cdef Py_ssize_t n, max_rank, max_batch
    cdef double lowest_side, y_factor, y_norm, rounding, l2
    cdef double least_weight, greatest_weight
    cdef bint normalize
    cdef object penalty_weights

    # By column of X.
    cdef const double* given_weight
    cdef double* length
    cdef double* factor
    cdef double* norm
    cdef double* weight
    cdef double* ridge
    cdef Py_ssize_t* slot_of

    # The working set: `member` gives the column in each of `size` slots.
    cdef Py_ssize_t size
    cdef Py_ssize_t* member

    cdef void measure(self, Py_ssize_t j, double squares) noexcept nogil
    cdef void summarise(self) noexcept nogil
    cdef int admit(self, const Py_ssize_t* columns, Py_ssize_t count) except -1 nogil
    cdef void move(self, Py_ssize_t source, Py_ssize_t slot) noexcept nogil
    cdef int gram(self, Py_ssize_t first, double* out, Py_ssize_t ld) except -1 nogil
    cdef int correlate(
        self, const double* coefs, Py_ssize_t count, double* out, double* rss
    ) except -1 nogil
    cdef int correlate_exactly(self, const double* coef, double* out) except -1 nogil


cdef class RowDesign(Design):
    cdef Py_ssize_t tile
    cdef double approximation_error
    cdef double* y
    cdef double* residuals
    cdef double* exact_residual

    cdef const double* column(self, Py_ssize_t slot) noexcept nogil
    cdef int subtract_fit(
        self, const double* coefs, Py_ssize_t count, double* vectors
    ) except -1 nogil
    cdef int project(
        self, const double* vectors, Py_ssize_t count, double* out
    ) except -1 nogil
    cdef int project_on(
        self, const Py_ssize_t* columns, Py_ssize_t width, Py_ssize_t first,
        Py_ssize_t count, double* out,
    ) except -1 nogil
    cdef int aim(self, const double* vectors, Py_ssize_t count) except -1 nogil
    cdef void approximate(
        self, Py_ssize_t first, Py_ssize_t width, float* out
    ) noexcept nogil
