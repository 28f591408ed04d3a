"""Threads that share one call's large products, and end with it.

The BLAS's own threads wait for each other inside every product, so on a busy machine
hundreds of short products run dozens of times slower than on one thread. Here pieces
go to whoever is free, and a thread that gets no processor is simply not used. The
pieces, and so the results, do not depend on who runs them.
"""

cdef extern from "pythread.h" nogil:
    Lock PyThread_allocate_lock()
    void PyThread_free_lock(Lock lock)
    int PyThread_acquire_lock(Lock lock, int wait)
    void PyThread_release_lock(Lock lock)
    unsigned long PyThread_start_new_thread(
        void (*run)(void*) noexcept nogil, void* argument)

# Waking a sleeping thread costs as much as a product, so poll for a moment first.
cdef int POLLS = 100_000


cdef inline void acquire(Lock lock) noexcept nogil:
    cdef int _poll
    for _poll in range(POLLS):
        if PyThread_acquire_lock(lock, False):
            return
    PyThread_acquire_lock(lock, True)


cdef inline Lock held_lock() noexcept nogil:
    cdef Lock lock = PyThread_allocate_lock()
    if lock != NULL:
        acquire(lock)
    return lock


cdef void prepare(Worker* worker) noexcept with gil:
    if (<Team>worker.team).prepare is not None:
        (<Team>worker.team).prepare()


cdef void serve(void* argument) noexcept nogil:
    cdef Worker* worker = <Worker*>argument
    prepare(worker)
    acquire(worker.wake)
    while (<Team>worker.team).work(worker):
        acquire(worker.wake)
    PyThread_release_lock(worker.gone)


cdef class Team:
    """`size` counts the calling thread. The others start when first needed, and
    begin by calling `prepare`."""

    def __init__(self, Py_ssize_t size, prepare):
        self.size, self.prepare = min(size, <Py_ssize_t>MAX_THREADS), prepare

    def __dealloc__(self):
        self.close()

    cdef void close(self) noexcept:
        """End the other threads; later work is done by the caller alone."""
        if self.guard:
            with nogil:  # a thread that has only just started needs the GIL
                self.dismiss()
        self.size = 0

    cdef void dismiss(self) noexcept nogil:
        cdef Worker* worker
        if self.hired:
            acquire(self.guard)
            self.task = NULL
            for worker in self.workers[:self.hired]:
                if worker.idle:
                    PyThread_release_lock(worker.wake)
            PyThread_release_lock(self.guard)
        for worker in self.workers[:self.hired]:
            acquire(worker.gone)
        for worker in self.workers[:self.size]:
            free_locks(worker.wake, worker.gone)
        free_locks(self.guard, self.all_done)
        self.guard = self.all_done = NULL
        self.hired = 0

    cdef void hire(self) noexcept nogil:
        cdef Worker* worker
        self.guard, self.all_done = PyThread_allocate_lock(), held_lock()
        for worker in self.workers[:self.size - 1]:
            worker[0] = Worker(<void*>self, held_lock(), held_lock(), True)
            if not (self.guard and self.all_done and worker.wake and worker.gone):
                return
            if PyThread_start_new_thread(serve, worker) == <unsigned long>-1:
                return
            self.hired += 1

    cdef void run(self, Task task, void* context, Py_ssize_t pieces) noexcept nogil:
        """Call ``task(context, piece)`` for every piece, and wait for them all."""
        cdef Worker* worker
        cdef Py_ssize_t piece
        if pieces > 1 and self.size > 1 and self.guard == NULL:
            self.hire()
        if pieces <= 1 or not self.hired:
            for piece in range(pieces):
                task(context, piece)
            return
        acquire(self.guard)
        self.task, self.context, self.pieces = task, context, pieces
        self.taken = self.finished = 0
        for worker in self.workers[:self.hired]:
            if worker.idle:
                worker.idle = False
                PyThread_release_lock(worker.wake)
        PyThread_release_lock(self.guard)
        self.work(NULL)
        acquire(self.all_done)

    cdef bint work(self, Worker* worker) noexcept nogil:
        """Do pieces until none is left; return False once the team is dismissed."""
        cdef Py_ssize_t piece
        acquire(self.guard)
        while self.taken < self.pieces:
            piece, self.taken = self.taken, self.taken + 1
            PyThread_release_lock(self.guard)
            self.task(self.context, piece)
            acquire(self.guard)
            self.finished += 1
            if self.finished == self.pieces:
                PyThread_release_lock(self.all_done)
        cdef bint employed = self.task != NULL
        if worker != NULL:
            worker.idle = True
        PyThread_release_lock(self.guard)
        return employed


cdef void free_locks(Lock first, Lock second) noexcept nogil:
    if first != NULL:
        PyThread_free_lock(first)
    if second != NULL:
        PyThread_free_lock(second)
