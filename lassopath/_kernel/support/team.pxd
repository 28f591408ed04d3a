ctypedef void* Lock
ctypedef void (*Task)(void* context, Py_ssize_t piece) noexcept nogil

cdef enum:
    MAX_THREADS = 16

ctypedef struct Worker:
    void* team
    Lock wake, gone
    bint idle


cdef class Team:
    cdef Py_ssize_t size, hired
    cdef Worker workers[MAX_THREADS]
    cdef Lock guard, all_done
    cdef object prepare
    cdef Task task
    cdef void* context
    cdef Py_ssize_t pieces, taken, finished

    cdef void run(self, Task task, void* context, Py_ssize_t pieces) noexcept nogil
    cdef void close(self) noexcept
    cdef void dismiss(self) noexcept nogil
    cdef void hire(self) noexcept nogil
    cdef bint work(self, Worker* worker) noexcept nogil
