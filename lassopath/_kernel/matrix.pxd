from lassopath._kernel.memory cimport Owner
from lassopath._kernel.pulse cimport Pulse

# Rows `top` onward of the listed columns or, without a list, of `left` onward.
ctypedef struct Window:
    Py_ssize_t top, height, left, width
    const Py_ssize_t* listed

# ROWS and SUMS take every column.
cdef enum Layout:
    COLUMNS, ROWS, SUMS


cdef class Matrix(Owner):
    cdef readonly Py_ssize_t n, p
    cdef object arrays
    cdef Pulse pulse
    cdef const char* data
    cdef int kind
    cdef Py_ssize_t row_step, column_step
    cdef bint by_rows, as_stored
    cdef double* origin
    cdef double* mean
    cdef const double* root_weight

    cdef void read(self, Window window, double* out, Layout layout) noexcept nogil
    cdef int centre(self, Py_ssize_t reference) except -1 nogil
    cdef int accumulate(
        self, const double* y, double* gram, double* xty
    ) except -1 nogil
