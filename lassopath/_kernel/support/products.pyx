"""`gemm` and `syrk`, cut into pieces for a team when they are large enough."""

from libc.math cimport sqrt

from lassopath._kernel.support cimport blas

cdef double LEAST_PIECE = 3e6  # multiplications

ctypedef struct Product:
    char form_a, form_b
    Py_ssize_t m, n, k
    double alpha
    Input a
    Py_ssize_t lda
    Input b
    Py_ssize_t ldb
    double beta
    double* c
    Py_ssize_t ldc, pieces


cdef inline Py_ssize_t piece_count(Team team, double multiplications) noexcept nogil:
    return <Py_ssize_t>max(min(team.size, multiplications / LEAST_PIECE), 1)


cdef void gemm(
    Team team, char form_a, char form_b, int m, int n, int k, double alpha, Input a,
    int lda, Input b, int ldb, double beta, double* c, int ldc
) noexcept nogil:
    # A product with few vectors waits on memory, as long as one with eight would take.
    cdef Py_ssize_t pieces = piece_count(team, <double>m * max(n, 8) * k)
    cdef Product product = Product(
        form_a, form_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, pieces)
    team.run(gemm_piece, &product, pieces)


cdef void syrk(
    Team team, char form, int n, int k, double alpha, Input a, int lda, double beta,
    double* c, int ldc
) noexcept nogil:
    cdef Py_ssize_t pieces = piece_count(team, <double>n * n * k / 2)
    cdef char other = b"N" if form == b"T" else b"T"
    cdef Product product = Product(
        form, other, n, n, k, alpha, a, lda, a, lda, beta, c, ldc, pieces)
    team.run(syrk_piece, &product, pieces)


cdef inline Py_ssize_t cut(Py_ssize_t size, double share) noexcept nogil:
    return size if share >= 1 else <Py_ssize_t>(size * share) // 8 * 8


cdef inline Input rows_of_a(Product* p, Py_ssize_t top) noexcept nogil:
    return p.a + top * (1 if p.form_a == b"N" else p.lda)


cdef void multiply(
    Product* p, Py_ssize_t top, Py_ssize_t bottom, Py_ssize_t left, Py_ssize_t right
) noexcept nogil:
    blas.gemm(
        p.form_a, p.form_b, bottom - top, right - left, p.k, p.alpha, rows_of_a(p, top),
        p.lda, p.b + left * (p.ldb if p.form_b == b"N" else 1), p.ldb, p.beta,
        p.c + left * p.ldc + top, p.ldc)


cdef void gemm_piece(void* context, Py_ssize_t piece) noexcept nogil:
    cdef Product* p = <Product*>context
    cdef double start = piece / <double>p.pieces, end = (piece + 1) / <double>p.pieces
    if p.m >= p.n:
        multiply(p, cut(p.m, start), cut(p.m, end), 0, p.n)
    else:
        multiply(p, 0, p.m, cut(p.n, start), cut(p.n, end))


cdef void syrk_piece(void* context, Py_ssize_t piece) noexcept nogil:
    """Do a band of rows of the triangle; the bands have equal areas."""
    cdef Product* p = <Product*>context
    cdef Py_ssize_t top = cut(p.n, sqrt(piece / <double>p.pieces))
    cdef Py_ssize_t bottom = cut(p.n, sqrt((piece + 1) / <double>p.pieces))
    multiply(p, top, bottom, 0, top)
    blas.syrk(
        p.form_a, bottom - top, p.k, p.alpha, rows_of_a(p, top), p.lda, p.beta,
        p.c + top * p.ldc + top, p.ldc)
