from libc.string cimport memmove, memset

cdef enum:
    MAX_BLOCKS = 20

ctypedef struct Block:
    char* allocation
    char* start


cdef inline size_t size_of(const void* start) noexcept nogil:
    """A block's size is kept just before its start."""
    return (<const size_t*>start - 1)[0] if start != NULL else 0


cdef class Owner:
    cdef Block blocks[MAX_BLOCKS]
    cdef int block_count

    cdef void* resize(self, void* old, size_t size) except NULL nogil
    cdef object export(self, void* start, Py_ssize_t count, object dtype)

    cdef inline void* grow(self, void* old, size_t size) except NULL nogil:
        """Return at least `size` bytes that begin with the contents of `old`."""
        return old if old != NULL and size_of(old) >= size else self.resize(old, size)

    cdef inline double* doubles(self, double* old, Py_ssize_t count) except NULL nogil:
        return <double*>self.grow(old, count * sizeof(double))

    cdef inline Py_ssize_t* indices(
        self, Py_ssize_t* old, Py_ssize_t count
    ) except NULL nogil:
        return <Py_ssize_t*>self.grow(old, count * sizeof(Py_ssize_t))


cdef void* address(object array) except? NULL


cdef inline void copy(Py_ssize_t count, const double* x, double* out) noexcept nogil:
    memmove(out, x, count * sizeof(double))


cdef inline void clear(Py_ssize_t count, double* x) noexcept nogil:
    memset(x, 0, count * sizeof(double))


cdef inline int abstract() except -1 with gil:
    raise NotImplementedError
