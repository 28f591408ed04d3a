# SciPy's BLAS by value. Matrices are in column order; `form` is b"N" or b"T".
# Its integers are `int` here; a 64-bit SciPy would fail to compile, not miscount.

cimport scipy.linalg.cython_blas as blas

ctypedef const double* Input


cdef inline double dot(int n, Input x, Input y) noexcept nogil:
    cdef int one = 1
    return blas.ddot(&n, <double*>x, &one, <double*>y, &one)


cdef inline void rotate(
    int n, double* x, double* y, int step, double cosine, double sine
) noexcept nogil:
    blas.drot(&n, x, &step, y, &step, &cosine, &sine)


cdef inline void gemv(
    char form, int rows, int columns, double alpha, Input a, int lda, Input x,
    double beta, double* y,
) noexcept nogil:
    """y = alpha·form(A)·x + beta·y, for A of shape rows × columns."""
    cdef int one = 1, i
    if rows and columns:
        blas.dgemv(
            &form, &rows, &columns, &alpha, <double*>a, &lda, <double*>x, &one, &beta,
            y, &one)
    elif beta == 0:  # BLAS leaves y alone when the sum is empty
        for i in range(rows if form == b"N" else columns):
            y[i] = 0


cdef inline void gemm(
    char form_a, char form_b, int m, int n, int k, double alpha, Input a, int lda,
    Input b, int ldb, double beta, double* c, int ldc,
) noexcept nogil:
    """C = alpha·form(A)·form(B) + beta·C, for C of shape m × n."""
    if n == 1 and form_b == b"N":
        if form_a == b"N":
            gemv(form_a, m, k, alpha, a, lda, b, beta, c)
        else:
            gemv(form_a, k, m, alpha, a, lda, b, beta, c)
    elif m and n:
        ldb = max(ldb, 1)
        blas.dgemm(
            &form_a, &form_b, &m, &n, &k, &alpha, <double*>a, &lda, <double*>b, &ldb,
            &beta, c, &ldc)


cdef inline void syrk(
    char form, int n, int k, double alpha, Input a, int lda, double beta, double* c,
    int ldc,
) noexcept nogil:
    """The lower triangle of C = alpha·form(A)·form(A)ᵀ + beta·C."""
    if n and k:
        blas.dsyrk(b"L", &form, &n, &k, &alpha, <double*>a, &lda, &beta, c, &ldc)


cdef inline void symv(int n, Input a, int lda, Input x, double* y) noexcept nogil:
    """y = A·x, from the lower triangle of A."""
    cdef int one = 1
    cdef double alpha = 1, beta = 0
    if n:
        blas.dsymv(b"L", &n, &alpha, <double*>a, &lda, <double*>x, &one, &beta, y, &one)


cdef inline void solve_upper(
    char form, int n, Input a, int lda, double* x
) noexcept nogil:
    """x = form(A)⁻¹·x, for an upper triangular A."""
    cdef int one = 1
    if n:
        blas.dtrsv(b"U", &form, b"N", &n, <double*>a, &lda, x, &one)
