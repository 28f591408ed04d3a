from lassopath._kernel.basis.segment cimport Segment
from lassopath._kernel.proof.record cimport Record
from lassopath._kernel.support.memory cimport Owner


cdef class Goal(Owner):
    cdef double value, lam, odds

    cdef int begin(self, Segment segment, bint at_first_knot) except -1 nogil
    cdef int look_ahead(self, double odds) except -1 nogil
    cdef double excess(self, Record record, Py_ssize_t knot) except? -1 nogil
