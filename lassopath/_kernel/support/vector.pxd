from libc.stdint cimport int16_t


cdef extern from "vector.h" nogil:
    enum: LANES, ROUGH_ONE

    ctypedef struct Endpoint:
        const double* coef
        const double* correlation
        double lam
        double scale

    ctypedef struct Motion:
        double* state
        double* target
        double* low
        double* high
        double* active

    ctypedef struct Terms:
        double* weight
        double* lower
        double* upper
        double* inverse_norm
        bint bounded

    double side_of(double value, double only)
    double event_odds(Py_ssize_t m, Motion now, double lam, double floor, double* odds)
    double advance(
        Py_ssize_t m, Motion now, double keep, double add, double lam, double window,
        double* nearness)
    Py_ssize_t indices_up_to(
        Py_ssize_t m, const double* values, double limit, Py_ssize_t* found)
    void blend(Py_ssize_t m, double keep, double* x, double add, const double* y)
    void eliminate(
        Py_ssize_t m, double* target, double times, double* column, double scale)
    void multiply(Py_ssize_t m, const double* x, const double* y, double* out)
    void add_columns(
        Py_ssize_t m, Py_ssize_t count, const double* a, Py_ssize_t ld,
        const Py_ssize_t* listed, const double* weights, double* out)
    void add_sizes(Py_ssize_t m, const double* x, double* sums)
    double weighted_l1(Py_ssize_t m, const double* x, const double* weight)
    double sum_of_squares(Py_ssize_t m, const double* x)
    void to_rough(Py_ssize_t m, const double* x, double factor, int16_t* out)
    void rough_products(
        Py_ssize_t blocks, Py_ssize_t width, const int16_t* columns,
        const int16_t* vectors, float* out)
    void raise_reach(
        Py_ssize_t m, const float* correlation, double factor, double margin,
        const double* only_side, double* reach)
    double segment_error(
        Py_ssize_t m, Endpoint start, Endpoint end, Terms terms, double* closest)
    void exact_axpy(Py_ssize_t m, double a, const double* x, double* high, double* low)
    double exact_dot(
        Py_ssize_t m, double start, const double* x, const double* high,
        const double* low)
    void sparse_dots(
        Py_ssize_t count, const int* rows, const double* values, const double* vectors,
        double* out)
