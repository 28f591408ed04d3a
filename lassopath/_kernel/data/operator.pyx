"""A design that Python code stands for. It asks only for columns, and for Xᵀv."""

from libc.float cimport FLT_EPSILON

from numpy import arange, asarray

from lassopath._kernel.data.columns cimport Columns
from lassopath._kernel.data.dense cimport CopyingDesign
from lassopath._kernel.data.matrix cimport Matrix
from lassopath._kernel.support.memory cimport address
from lassopath._kernel.support.pulse cimport Pulse


cdef object as_array(const double* start, Py_ssize_t rows, Py_ssize_t columns):
    """View some columns that the kernel owns."""
    return asarray(<double[:columns, :rows]><double*>start).T


cdef object as_indices(const Py_ssize_t* listed, Py_ssize_t count):
    return asarray(<Py_ssize_t[:count]><Py_ssize_t*>listed) if listed else arange(count)


cdef class OperatorMatrix(Matrix):
    """`view` has ``columns(indices)`` and ``correlate(vectors)``."""

    cdef object view

    def __init__(self, view):
        self.view, self.n, self.p = view, view.n, view.p

    cdef int subtract(
        self, const Py_ssize_t* listed, Py_ssize_t width, const double* coef,
        double* vector, double* scratch, Pulse pulse,
    ) except -1 nogil:
        with gil:
            if width:
                columns = self.view.columns(as_indices(listed, width))
                as_array(vector, self.n, 1)[:] -= columns @ as_array(coef, width, 1)
        return pulse.beat()

    cdef int correlate(
        self, const Py_ssize_t* listed, Py_ssize_t width, const double* vectors,
        Py_ssize_t count, double* out, double* scratch, Pulse pulse,
    ) except -1 nogil:
        with gil:
            if width:
                products = self.view.correlate(as_array(vectors, self.n, count))
                as_array(out, width, count)[:] = products[as_indices(listed, width)]
        return pulse.beat()


cdef class OperatorColumns(Columns):
    cdef OperatorMatrix matrix

    def __init__(self, view, squares, rows, penalty):
        Columns.__init__(self, view.p, rows, penalty)
        self.matrix = OperatorMatrix(view)
        self.measure_all(<const double*>address(squares))

    def design(self, response, pulse):
        return OperatorDesign(self, self.matrix, response, pulse)


cdef class OperatorDesign(CopyingDesign):
    """A product with every column costs about what one column does. So the suspects
    are examined from the `exact` products with each knot of the batch."""

    cdef double* exact
    cdef double* aimed
    cdef Py_ssize_t aimed_count

    def __init__(self, columns, matrix, response, pulse):
        CopyingDesign.__init__(self, columns, matrix, response, pulse)
        self.tile, self.approximation_error = 512, FLT_EPSILON
        self.max_batch = max(8, min(128, 2**21 // max(self.n, self.p)))

    cdef int fetch(
        self, const Py_ssize_t* columns, Py_ssize_t count, double* out
    ) except -1 nogil:
        with gil:
            if count:
                found = (<OperatorMatrix>self.matrix).view.columns(
                    as_indices(columns, count))
                as_array(out, self.n, count)[:] = found
        return 0

    cdef int select(self, const double* vectors, Py_ssize_t count) except -1 nogil:
        self.exact = self.doubles(self.exact, self.p * count)
        return self.matrix.correlate(
            NULL, self.p, vectors, count, self.exact, NULL, self.pulse)

    cdef int project_on(
        self, const Py_ssize_t* columns, Py_ssize_t width, Py_ssize_t first,
        Py_ssize_t count, double* out,
    ) except -1 nogil:
        cdef Py_ssize_t k, i
        for k in range(width):
            for i in range(count):
                out[k * count + i] = self.exact[(first + i) * self.p + columns[k]]
                out[k * count + i] *= self.columns.factor[columns[k]]
        return 0

    cdef int aim(self, const double* vectors, Py_ssize_t count) except -1 nogil:
        self.aimed, self.aimed_count = self.doubles(self.aimed, self.p * count), count
        return self.matrix.correlate(
            NULL, self.p, vectors, count, self.aimed, NULL, self.pulse)

    cdef void approximate(
        self, Py_ssize_t first, Py_ssize_t width, float* out
    ) noexcept nogil:
        cdef Py_ssize_t k, i
        cdef double unit
        for k in range(width):
            unit = self.columns.norm[first + k]
            unit = self.columns.factor[first + k] / unit if unit else 0
            for i in range(self.aimed_count):
                out[i * width + k] = <float>(unit * self.aimed[i * self.p + first + k])
