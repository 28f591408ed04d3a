"""All that a run needs on one design. Another run reuses it without allocating."""

from lassopath._kernel.basis.qr cimport QR
from lassopath._kernel.basis.segment cimport Segment
from lassopath._kernel.data.design cimport RowDesign
from lassopath._kernel.proof.screen cimport Screen

from lassopath._kernel.basis.tableau import Tableau


cdef class Workspace:
    """The last batch `gained` some knots."""

    def __init__(self, Design design, Record record, bint brief):
        self.design, self.record = design, record
        self.brief = brief or 2.75 * design.columns.max_rank < design.p
        self.certificate = Certificate(design, record)
        if isinstance(design, RowDesign):
            self.working_set = WorkingSet(Screen(self.certificate))

    cdef int open(self) except -1 nogil:
        """Take up the response, with a working set that holds the last knot."""
        cdef Py_ssize_t end = self.record.starts[self.record.count]
        cdef Py_ssize_t start = self.record.starts[max(self.record.count - 1, 0)]
        self.design.begin()
        if self.working_set is not None:
            self.working_set.open(<int*>self.record.features + start, end - start)
        return 0

    cdef int choose_basis(self, bint qr, bint always_refine) except -1 nogil:
        if not qr and self.walker is not None and self.walker is self.by_tableau:
            return 0
        with gil:
            if qr and self.by_qr is None:
                self.by_qr = Walker(QR(Segment(self.design)))
            if not qr and self.by_tableau is None:
                self.by_tableau = Walker(Tableau(Segment(self.design), self.brief))
            self.walker = self.by_qr if qr else self.by_tableau
            self.walker.always_refine, self.finish = always_refine, None
        return 0

    cdef Py_ssize_t batch(self) noexcept nogil:
        if self.working_set is None:
            return self.design.max_batch
        return self.working_set.batch

    cdef int certify(self, double tolerance) except -1 nogil:
        """Check the new knots, and cut the record back to the last good one."""
        cdef Py_ssize_t before = self.record.certified, total = self.record.count
        cdef Py_ssize_t inside = self.certificate.check(tolerance), passed = inside
        if self.working_set is not None:
            passed = self.working_set.screen.check(
                inside, tolerance, self.working_set.next_batch())
        self.record.certified = passed
        self.gained = passed - before
        if passed < inside:
            # A missed column may be tied at the last good knot, so redo that too.
            self.record.truncate(passed - (passed > before))
            return MISSED
        self.record.truncate(passed)
        return FAILED if passed < total else PASSED

    cdef bint sees_all(self) noexcept nogil:
        """Tell whether the run is by QR on every column, which nothing can improve."""
        return self.walker is self.by_qr and self.design.size == self.design.p

    cdef bint ends_at_least_squares(self) except -1 nogil:
        if self.sees_all():
            return True
        if self.finish is None:
            with gil:
                self.finish = Finish(self.walker.basis)
        return self.finish.reaches_least_squares()
