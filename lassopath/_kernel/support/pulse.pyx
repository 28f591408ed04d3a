"""What one call may ask of the world outside: Ctrl-C, progress and threads."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY

cdef extern from * nogil:
    """
    #include <time.h>
    static double seconds(void) {
        struct timespec now;
    #ifdef CLOCK_MONOTONIC
        clock_gettime(CLOCK_MONOTONIC, &now);
    #else
        timespec_get(&now, TIME_UTC);
    #endif
        return now.tv_sec + 1e-9 * now.tv_nsec;
    }
    """
    double seconds()

# Taking the GIL from a busy thread costs milliseconds, so do it seldom.
INTERVAL = 0.05


cdef class Pulse:
    """Calls ``report(knots, active, lam, seconds)`` now and then, unless it is None."""

    def __init__(self, report=None, Py_ssize_t threads=1, prepare=None):
        self.report, self.team = report, Team(threads, prepare)
        self.started = seconds()
        self.interval = INTERVAL
        self.due = self.started + self.interval
        self.lam = INFINITY

    def __enter__(self):
        return self

    def __exit__(self, *error):
        # A traceback can keep this object alive, and no thread may outlive the call.
        self.team.close()

    cdef int beat(self) except -1 nogil:
        cdef double now = seconds()
        self.unreported = 0
        if now >= self.due:
            with gil:
                PyErr_CheckSignals()
                if self.report is not None:
                    self.report(self.knots, self.active, self.lam, now - self.started)
            self.due = seconds() + self.interval
        return 0
