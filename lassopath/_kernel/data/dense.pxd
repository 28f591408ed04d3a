from lassopath._kernel.data.design cimport RowDesign


cdef class CopyingDesign(RowDesign):
    cdef double* working

    cdef int fetch(
        self, const Py_ssize_t* columns, Py_ssize_t count, double* out
    ) except -1 nogil
