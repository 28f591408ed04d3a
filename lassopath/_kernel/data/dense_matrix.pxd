from lassopath._kernel.data.matrix cimport Matrix
from lassopath._kernel.support.pulse cimport Pulse

# Rows `top` onward of the listed columns or, without a list, of `left` onward.
ctypedef struct Window:
    Py_ssize_t top, height, left, width
    const Py_ssize_t* listed

# ROWS and SUMS take every column.
cdef enum Layout:
    COLUMNS, ROWS, SUMS


cdef class DenseMatrix(Matrix):
    cdef object arrays
    cdef const char* data
    cdef int kind
    cdef Py_ssize_t row_step, column_step
    cdef bint by_rows, as_stored
    cdef double* origin
    cdef double* mean
    cdef const double* root_weight

    cdef void read(self, Window window, double* out, Layout layout) noexcept nogil
    cdef int centre(self, Py_ssize_t reference, Pulse pulse) except -1 nogil
    cdef int accumulate(
        self, const double* y, double* gram, double* xty, Pulse pulse
    ) except -1 nogil

    cdef inline const double* stored_column(self, Py_ssize_t j) noexcept nogil:
        """Return a column where it lies, or NULL if it must be read."""
        if self.by_rows or not self.as_stored:
            return NULL
        return <const double*>self.data + j * self.column_step

    cdef bint read_next(
        self, Window* tile, const Py_ssize_t* listed, Py_ssize_t width, double* out,
        Pulse pulse,
    ) except -1 nogil
