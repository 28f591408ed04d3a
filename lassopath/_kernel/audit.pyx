"""The certificate on its own, for a path that was not followed on this design."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t

import numpy as np

from lassopath._kernel.certificate cimport Certificate
from lassopath._kernel.design cimport Design, RowDesign
from lassopath._kernel.memory cimport address, copy
from lassopath._kernel.record cimport Record
from lassopath._kernel.screen cimport Screen


def audit(Design design, knots, double tolerance):
    """Return how many of the knots pass, from the first, and their backward error."""
    cdef Record record = Record(INFINITY)
    cdef Certificate certificate = Certificate(design, record)
    cdef Screen screen = None
    cdef Py_ssize_t total = len(knots.lambdas), passed
    if isinstance(design, RowDesign):
        used = np.unique(knots.features).astype(np.intp)
        design.admit(<Py_ssize_t*>address(used), len(used))
        screen = Screen(certificate)
    while record.certified == record.count < total:
        while record.count < min(total, record.certified + design.max_batch):
            extend(record, knots)
        passed = certificate.check(tolerance)
        if screen is not None:
            passed = screen.check(passed, tolerance, 0)
        record.certified = passed
    return record.certified, record.worst_error(0)


cdef int extend(Record record, knots) except -1:
    cdef Py_ssize_t knot = record.count
    cdef int64_t start = knots.starts[knot], end = knots.starts[knot + 1], at
    cdef const int32_t* features = <int32_t*>address(knots.features)
    record.reserve(end)
    record.lambdas[knot], record.starts[knot + 1] = knots.lambdas[knot], end
    copy(end - start, <double*>address(knots.values) + start, record.values + start)
    for at in range(start, end):
        record.features[at] = features[at]
    record.count += 1
    return 0
