from lassopath._kernel.support.memory cimport Owner
from lassopath._kernel.support.pulse cimport Pulse

cdef enum:
    SCRATCH = 32768  # the doubles that a product borrows from its caller


cdef class Matrix(Owner):
    cdef readonly Py_ssize_t n, p

    cdef int subtract(
        self, const Py_ssize_t* listed, Py_ssize_t width, const double* coef,
        double* vector, double* scratch, Pulse pulse,
    ) except -1 nogil
    cdef int correlate(
        self, const Py_ssize_t* listed, Py_ssize_t width, const double* vectors,
        Py_ssize_t count, double* out, double* scratch, Pulse pulse,
    ) except -1 nogil
