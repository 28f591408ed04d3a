from lassopath._kernel.support.blas cimport Input
from lassopath._kernel.support.team cimport Team

cdef void gemm(
    Team team, char form_a, char form_b, int m, int n, int k, double alpha, Input a,
    int lda, Input b, int ldb, double beta, double* c, int ldc) noexcept nogil

cdef void syrk(
    Team team, char form, int n, int k, double alpha, Input a, int lda, double beta,
    double* c, int ldc) noexcept nogil
