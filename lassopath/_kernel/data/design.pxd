from lassopath._kernel.data.columns cimport Columns, Response
from lassopath._kernel.data.matrix cimport Matrix
from lassopath._kernel.support.memory cimport Owner
from lassopath._kernel.support.pulse cimport Pulse
from lassopath._kernel.support.vector cimport Terms


cdef class Design(Owner):
    cdef readonly Columns columns
    cdef Response response
    cdef Pulse pulse
    cdef Matrix matrix
    cdef const double* shared_gram
    cdef Py_ssize_t p, size, max_batch
    cdef public Py_ssize_t room
    cdef bint bounded
    cdef Py_ssize_t* slot_of
    cdef Py_ssize_t* listed
    cdef double* scratch
    cdef double* rows_residual

    # By slot of the working set.
    cdef Py_ssize_t* member
    cdef double* weight
    cdef double* lower
    cdef double* upper
    cdef double* inverse_norm
    cdef double* norm
    cdef double* ridge

    cdef int begin(self) except -1 nogil
    cdef int admit(self, const Py_ssize_t* columns, Py_ssize_t count) except -1 nogil
    cdef void describe(self, Py_ssize_t slot) noexcept nogil
    cdef void move(self, Py_ssize_t source, Py_ssize_t slot) noexcept nogil
    cdef int gram(self, Py_ssize_t first, double* out, Py_ssize_t ld) except -1 nogil
    cdef int correlate(
        self, const double* coefs, Py_ssize_t count, double* out, double* rss
    ) except -1 nogil
    cdef int correlate_exactly(self, const double* coef, double* out) except -1 nogil
    cdef int fetch_rows(self) except -1 nogil
    cdef double measure_rss(self, const double* coef) except -1 nogil
    cdef double shift_residual(self, const double* change) except -1 nogil

    cdef inline Terms terms(self) noexcept nogil:
        return Terms(
            self.weight, self.lower, self.upper, self.inverse_norm, self.bounded)


cdef class RowDesign(Design):
    cdef Py_ssize_t n, tile
    cdef public Py_ssize_t qr_room
    cdef double approximation_error
    cdef double* y
    cdef double* residuals
    cdef double* exact_residual

    cdef const double* column(self, Py_ssize_t slot) noexcept nogil
    cdef int subtract_fit(
        self, const double* coefs, Py_ssize_t count, double* vectors
    ) except -1 nogil
    cdef int project(
        self, const double* vectors, Py_ssize_t count, double* out
    ) except -1 nogil
    cdef int select(self, const double* vectors, Py_ssize_t count) except -1 nogil
    cdef int project_on(
        self, const Py_ssize_t* columns, Py_ssize_t width, Py_ssize_t first,
        Py_ssize_t count, double* out,
    ) except -1 nogil
    cdef int aim(self, const double* vectors, Py_ssize_t count) except -1 nogil
    cdef void approximate(
        self, Py_ssize_t first, Py_ssize_t width, float* out
    ) noexcept nogil
