from libc.string cimport memmove, memset

cdef enum:
    MAX_BLOCKS = 20

ctypedef struct Block:
    char* allocation
    char* start
    size_t size


cdef class Owner:
    cdef Block blocks[MAX_BLOCKS]
    cdef int block_count

    cdef void* grow(self, void* old, size_t size) except NULL nogil
    cdef double* doubles(self, double* old, Py_ssize_t count) except NULL nogil
    cdef Py_ssize_t* indices(self, Py_ssize_t* old, Py_ssize_t count) except NULL nogil
    cdef void* resize(self, void* old, size_t size) except NULL nogil
    cdef object export(self, void* start, Py_ssize_t count, object dtype)


cdef void* address(object array) except? NULL


cdef inline void copy(Py_ssize_t count, const double* x, double* out) noexcept nogil:
    memmove(out, x, count * sizeof(double))


cdef inline void clear(Py_ssize_t count, double* x) noexcept nogil:
    memset(x, 0, count * sizeof(double))
