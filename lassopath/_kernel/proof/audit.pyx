"""The certificate on its own, for a path that was not followed on this design."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t

import numpy as np

from lassopath._kernel.data.design cimport Design, RowDesign
from lassopath._kernel.proof.certificate cimport Certificate
from lassopath._kernel.proof.record cimport Record
from lassopath._kernel.proof.screen cimport Screen
from lassopath._kernel.support.memory cimport address


def audit(Design design, knots, double tolerance):
    """Return how many of the knots pass, from the first, and their backward error."""
    cdef Record record = Record(INFINITY, design.p * design.columns.least_angle)
    cdef Certificate certificate = Certificate(design, record)
    cdef Screen screen = None
    cdef Py_ssize_t total = len(knots.lambdas), passed, k
    cdef const int64_t* starts = <int64_t*>address(knots.starts)
    cdef const int32_t* features = <int32_t*>address(knots.features)
    cdef const double* values = <double*>address(knots.values)
    design.begin()
    if isinstance(design, RowDesign):
        used = np.unique(knots.features).astype(np.intp)
        design.admit(<Py_ssize_t*>address(used), len(used))
        screen = Screen(certificate)
    while record.certified == record.count < total:
        for k in range(record.count, min(total, record.count + design.max_batch)):
            record.append_copy(
                knots.lambdas[k], features + starts[k], values + starts[k],
                starts[k + 1] - starts[k])
        passed = certificate.check(tolerance)
        if screen is not None:
            passed = screen.check(passed, tolerance, 0)
        record.certified = passed
    return record.certified, record.worst_error(0)
