from lassopath._kernel.proof.record cimport Record
from lassopath._kernel.walk.goal cimport Goal
from lassopath._kernel.walk.recovery cimport Recovery
from lassopath._kernel.walk.walker cimport Walker
from lassopath._kernel.walk.workspace cimport Workspace


cdef class Driver:
    cdef Recovery recovery
    cdef Record record
    cdef Goal goal
    cdef Py_ssize_t max_active, max_knots
    cdef bint end_only, keeps_path

    cdef int run(self) except -1 nogil
    cdef bint meets_goal(self) except -1 nogil
    cdef bint go_back(self, Walker walker, bint rebuild) except -1 nogil
    cdef int follow(self, Workspace space, Walker walker) except -1 nogil
