from lassopath._kernel.data.design cimport RowDesign
from lassopath._kernel.support.memory cimport Owner
from lassopath._kernel.support.vector cimport Endpoint

# For a unit column z, and its rough product c with this anchor's vector,
# factor·|c| + margin bounds |zᵀr|/λ here and is on the safe side nearby.
ctypedef struct Anchor:
    Py_ssize_t knot
    double factor, margin


cdef class Anchors(Owner):
    cdef RowDesign design
    cdef Py_ssize_t count, knot_count
    cdef Anchor* list
    cdef double* vectors
    cdef double* products
    cdef const Endpoint* knots

    cdef int single(self, const double* vector) except -1 nogil
    cdef int choose(
        self, const Endpoint* knots, Py_ssize_t count, Py_ssize_t horizon
    ) except -1 nogil
    cdef int reserve(self, Py_ssize_t count) except -1 nogil
    cdef void finish(self, Py_ssize_t index, double lam) noexcept nogil
    cdef double allowance(self) noexcept nogil
    cdef double product(self, Py_ssize_t a, Py_ssize_t b) noexcept nogil
    cdef double deviation(self, Py_ssize_t a, Py_ssize_t b) noexcept nogil
