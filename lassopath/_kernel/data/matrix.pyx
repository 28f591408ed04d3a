"""X itself, centred and weighted but not scaled. Threads may share it."""

from lassopath._kernel.support.memory cimport abstract


cdef class Matrix(Owner):
    """Products take the `width` columns that are `listed`, or else the first."""

    cdef int subtract(
        self, const Py_ssize_t* listed, Py_ssize_t width, const double* coef,
        double* vector, double* scratch, Pulse pulse,
    ) except -1 nogil:
        """Subtract Xb from a vector."""
        return abstract()

    cdef int correlate(
        self, const Py_ssize_t* listed, Py_ssize_t width, const double* vectors,
        Py_ssize_t count, double* out, double* scratch, Pulse pulse,
    ) except -1 nogil:
        """Write Xᵀv for each of `count` vectors."""
        return abstract()
