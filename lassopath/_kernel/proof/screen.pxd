from lassopath._kernel.proof.anchors cimport Anchors
from lassopath._kernel.proof.certificate cimport Certificate
from lassopath._kernel.data.design cimport RowDesign
from lassopath._kernel.support.memory cimport Owner


cdef class Screen(Owner):
    cdef RowDesign design
    cdef Certificate certificate
    cdef Anchors anchors
    cdef Py_ssize_t passed, suspect_count
    cdef double tolerance
    cdef bint ends, has_misses
    cdef const double* only_side
    cdef double* urgency
    cdef double* score
    cdef double* tightness
    cdef double* reach
    cdef double* exact
    cdef float* rough
    cdef float* tiles
    cdef Py_ssize_t tiles_at_once, ahead, stride
    cdef Py_ssize_t* suspects
    cdef Py_ssize_t* found

    cdef int approximate(self, Py_ssize_t left) except -1 nogil
    cdef int open(self) except -1 nogil
    cdef Py_ssize_t check(
        self, Py_ssize_t count, double tolerance, Py_ssize_t horizon
    ) except -1 nogil
    cdef int sweep(self) except -1 nogil
    cdef int check_end(self) except -1 nogil
    cdef void suspect(self, Py_ssize_t left, Py_ssize_t width) noexcept nogil
    cdef int examine(self, Py_ssize_t first) except -1 nogil
    cdef int judge(
        self, Py_ssize_t j, const double* correlation, Py_ssize_t first,
        Py_ssize_t count,
    ) except -1 nogil
    cdef int note_miss(self, Py_ssize_t j, double knot) except -1 nogil
