from lassopath._kernel.data.design cimport Design
from lassopath._kernel.proof.certificate cimport Certificate
from lassopath._kernel.proof.record cimport Record
from lassopath._kernel.walk.finish cimport Finish
from lassopath._kernel.walk.walker cimport Walker
from lassopath._kernel.walk.working_set cimport WorkingSet

cdef enum Finding:
    PASSED
    MISSED  # a column outside the working set should have entered
    FAILED


cdef class Workspace:
    cdef Design design
    cdef Record record
    cdef Certificate certificate
    cdef WorkingSet working_set  # None when the design carries every column
    cdef Walker walker, by_tableau, by_qr
    cdef Finish finish
    cdef Py_ssize_t gained
    cdef bint brief

    cdef int open(self) except -1 nogil
    cdef int choose_basis(self, bint qr, bint always_refine) except -1 nogil
    cdef Py_ssize_t batch(self) noexcept nogil
    cdef int certify(self, double tolerance) except -1 nogil
    cdef bint sees_all(self) noexcept nogil
    cdef bint ends_at_least_squares(self) except -1 nogil
