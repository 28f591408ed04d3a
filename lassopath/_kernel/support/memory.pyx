"""Aligned arrays that can grow without the GIL, and die with their owner."""

from cpython.buffer cimport (
    PyBUF_STRIDES, PyBuffer_FillInfo, PyBuffer_Release, PyObject_GetBuffer)
from cpython.mem cimport PyMem_RawFree, PyMem_RawRealloc

from numpy import frombuffer

cdef extern from * nogil:
    """
    #ifdef __linux__
    #include <sys/mman.h>
    #endif
    #ifdef __SANITIZE_ADDRESS__
    #define ALIGNMENT 8 /* leaves no slack for an overrun to hide in */
    #else
    #define ALIGNMENT 64
    #endif
    /* Small pages cost a tenth of a large path's time in faults alone. */
    static void prefer_huge_pages(char *start, size_t size) {
    #ifdef MADV_HUGEPAGE
        size_t offset = (size_t)start % 4096;
        if (size >= 1 << 22) madvise(start - offset, size + offset, MADV_HUGEPAGE);
    #endif
    }
    """
    const size_t ALIGNMENT
    void prefer_huge_pages(char* start, size_t size)

# glibc gives freed memory back to the system until it has once seen a block this
# large freed. Without it, a loop of small paths spends a third of its time in faults.
PyMem_RawFree(PyMem_RawRealloc(NULL, 2**23))


cdef class Owner:
    """Base class of whatever allocates. `old` is NULL or an earlier result."""

    def __dealloc__(self):
        for i in range(self.block_count):
            PyMem_RawFree(self.blocks[i].allocation)

    cdef void* resize(self, void* old, size_t size) except NULL nogil:
        cdef Block* block = self.blocks
        while block.start != old:
            block += 1
        if block == self.blocks + MAX_BLOCKS - 1:
            with gil:
                raise SystemError("too many arrays for one owner")
        cdef size_t offset = block.start - block.allocation
        cdef size_t kept = min(size, size_of(old))
        cdef char* fresh = <char*>PyMem_RawRealloc(block.allocation, size + ALIGNMENT)
        if fresh == NULL:
            with gil:
                raise MemoryError(f"could not allocate {size:,} bytes")
        prefer_huge_pages(fresh, size + ALIGNMENT)
        block.allocation = fresh
        block.start = fresh + ALIGNMENT - <size_t>fresh % ALIGNMENT
        if block.start != fresh + offset:
            memmove(block.start, fresh + offset, kept)
        (<size_t*>block.start - 1)[0] = size
        self.block_count += old == NULL
        return block.start

    cdef object export(self, void* start, Py_ssize_t count, object dtype):
        """Trim a block and hand it to NumPy, read-only and without a copy."""
        cdef Export view = Export.__new__(Export)
        view.owner, view.size = self, count * dtype.itemsize
        view.start = self.resize(start, view.size)
        return frombuffer(view, dtype)


cdef class Export:
    cdef Owner owner
    cdef void* start
    cdef Py_ssize_t size

    def __getbuffer__(self, Py_buffer* buffer, int flags):
        PyBuffer_FillInfo(buffer, self, self.start, self.size, True, flags)


cdef void* address(object array) except? NULL:
    """Return the first element of an array that the caller keeps alive, or NULL."""
    cdef Py_buffer buffer
    if array is None:
        return NULL
    PyObject_GetBuffer(array, &buffer, PyBUF_STRIDES)
    cdef void* start = buffer.buf
    PyBuffer_Release(&buffer)
    return start
