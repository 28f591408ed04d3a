/* The loops that run over a whole vector at every knot. Each is compiled for
   several instruction sets, and the loader picks one. */
#ifndef LASSOPATH_VECTOR_H
#define LASSOPATH_VECTOR_H

#include <float.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__x86_64__) && defined(__GLIBC__) && __GNUC__ >= 12 && \
    !defined(__SANITIZE_ADDRESS__)
#define LOOP static __attribute__((unused, target_clones( \
    "default", "arch=x86-64-v3", "arch=x86-64-v4")))
#else
#define LOOP static inline
#endif

#define EACH(i, n) for (ptrdiff_t i = 0; i < (n); i++)
#define LANES 8
#define ROUGH_ONE 32000

static inline double larger(double a, double b) { return a > b ? a : b; }
static inline double smaller(double a, double b) { return a < b ? a : b; }

/* The side of its bound that a correlation is on. */
static inline double side_of(double value, double lowest_side) {
    return value < 0 ? lowest_side : 1.0;
}

/* OpenMP starts a `min` reduction at the largest number, which GCC takes for infinity
   and clang for DBL_MAX. So no result may rest on where a reduction starts. */
static inline double unbounded(double value) {
    return fabs(value) < DBL_MAX ? value : copysign(INFINITY, value);
}

/* The ratio test. A gap less than `lenience` past its bound counts as closed. */
LOOP double event_odds(ptrdiff_t m, const double *state, const double *target,
                       const double *weight, const double *sign, const double *active,
                       double lam, double floor, double lenience, double lowest_side,
                       double *odds) {
    double least = INFINITY;
#pragma omp simd reduction(min : least)
    EACH(i, m) {
        double outward = side_of(target[i], lowest_side), inward = -sign[i];
        double bound = lam * weight[i];
        double side = active[i] != 0 ? inward : outward;
        double gap = (active[i] != 0 ? 0 : bound) - side * state[i];
        double speed = side * target[i];
        gap = (gap < 0) & (gap > -lenience) ? 0 : gap;
        double ratio = gap / speed;
        double value = speed > (active[i] != 0 ? 0 : floor) ? ratio : INFINITY;
        odds[i] = value;
        least = value < least ? value : least;
    }
    return unbounded(least);
}

/* At most zero for the variables within a relative `window` of an event. */
LOOP void event_nearness(ptrdiff_t m, const double *state, const double *target,
                         const double *weight, const double *sign, const double *active,
                         double lam, double window, double lowest_side, double *out) {
#pragma omp simd
    EACH(i, m) {
        double outward = side_of(state[i], lowest_side), inward = -sign[i];
        double full = lam * weight[i];
        double side = active[i] != 0 ? inward : outward;
        double bound = active[i] != 0 ? 0 : full, speed = side * target[i];
        double value = bound - side * state[i] - window * (bound + larger(speed, 0));
        out[i] = side != 0 ? value : 1;
    }
}

/* The indices of the few values that are at most `limit`. */
LOOP ptrdiff_t indices_up_to(ptrdiff_t m, const double *values, double limit,
                             ptrdiff_t *found) {
    ptrdiff_t count = 0, start = 0;
    for (; start + 32 <= m; start += 32) {
        long long hits = 0;
#pragma omp simd reduction(+ : hits)
        EACH(i, 32) hits += values[start + i] <= limit;
        for (ptrdiff_t i = start; hits; i++)
            if (values[i] <= limit) found[count++] = i, hits--;
    }
    for (; start < m; start++)
        if (values[start] <= limit) found[count++] = start;
    return count;
}

LOOP void blend(ptrdiff_t m, double keep, double *x, double add, const double *y) {
#pragma omp simd
    EACH(i, m) x[i] = keep * x[i] + add * y[i];
}

LOOP void add_sizes(ptrdiff_t m, const double *x, double *sums) {
#pragma omp simd
    EACH(i, m) sums[i] += fabs(x[i]);
}

LOOP double weighted_l1(ptrdiff_t m, const double *x, const double *weight) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    EACH(i, m) sum += fabs(x[i]) * weight[i];
    return sum;
}

/* Round a vector whose entries, times `factor`, are at most ROUGH_ONE. */
LOOP void to_rough(ptrdiff_t m, const double *x, double factor, int16_t *out) {
#pragma omp simd
    EACH(i, m) out[i] = (int16_t)((int32_t)(factor * x[i] + 32768.5) - 32768);
}

/* Products of `width` columns with four vectors, all of 32 * `blocks` entries. By
   Cauchy-Schwarz, no partial sum for vectors of norm ROUGH_ONE can overflow. */
LOOP void rough_products(ptrdiff_t blocks, ptrdiff_t width, const int16_t *columns,
                         const int16_t *vectors, float *out) {
    const ptrdiff_t n = 32 * blocks;
    const float unit = 1.0 / ROUGH_ONE / ROUGH_ONE;
    EACH(j, width) {
        const int16_t *x = columns + j * n;
        int32_t a = 0, b = 0, c = 0, d = 0;
        EACH(i, n) {
            a += x[i] * vectors[i];
            b += x[i] * vectors[n + i];
            c += x[i] * vectors[2 * n + i];
            d += x[i] * vectors[3 * n + i];
        }
        out[j] = unit * a, out[width + j] = unit * b;
        out[2 * width + j] = unit * c, out[3 * width + j] = unit * d;
    }
}

/* reach = max(reach, factor * |correlation| + margin) */
LOOP void raise_reach(ptrdiff_t m, const float *correlation, double factor,
                      double margin, double lowest_side, double *reach) {
#pragma omp simd
    EACH(i, m) {
        double c = correlation[i], mirrored = lowest_side * c;
        double value = factor * larger(c, mirrored) + margin;
        reach[i] = larger(value, reach[i]);
    }
}

typedef struct {
    const double *coef, *correlation;
    double lam, scale;
} Endpoint;

/* The backward error at both ends of a segment, under that segment's signs.
   `closest` is the least distance from its bound that a zero coefficient's
   correlation keeps at both ends. */
LOOP double segment_error(ptrdiff_t m, const Endpoint *upper, const Endpoint *lower,
                          const double *weight, const double *inverse_norm,
                          double lowest_side, double *closest) {
    const double *coef0 = upper->coef, *correlation0 = upper->correlation;
    const double *coef1 = lower->coef, *correlation1 = lower->correlation;
    const double lam0 = upper->lam, per0 = 1 / upper->scale;
    const double lam1 = lower->lam, per1 = 1 / lower->scale;
    double worst = 0, wrong_sign = 0, nearest = -INFINITY;
#pragma omp simd reduction(max : worst, wrong_sign, nearest)
    EACH(i, m) {
        double b0 = coef0[i], b1 = coef1[i], c0 = correlation0[i], c1 = correlation1[i];
        double middle = b0 + b1, side = copysign(1, middle), w = weight[i];
        double unit0 = inverse_norm[i] * per0, unit1 = inverse_norm[i] * per1;
        double over0 = (larger(c0, lowest_side * c0) - lam0 * w) * unit0;
        double over1 = (larger(c1, lowest_side * c1) - lam1 * w) * unit1;
        double under = larger((lam0 * w - side * c0) * unit0,
                              (lam1 * w - side * c1) * unit1);
        double inside = smaller(over0, over1);
        double error = larger(larger(over0, over1), middle != 0 ? under : 0);
        double forbidden = larger(smaller(larger(b0, b1), w), lowest_side);
        double flip = smaller(-smaller(b0, b1), forbidden);
        inside = middle != 0 ? -INFINITY : inside;
        worst = larger(error, worst);
        wrong_sign = larger(flip, wrong_sign);
        nearest = larger(inside, nearest);
    }
    *closest = unbounded(-nearest);
    return wrong_sign > 0 ? INFINITY : worst;
}

/* high + low += a * b, to twice the working precision (Ogita, Rump and Oishi). */
static inline void add_product(double a, double b, double *high, double *low) {
    double product = a * b, sum = *high + product, part = sum - *high;
    *low += fma(a, b, -product) + ((*high - (sum - part)) + (product - part));
    *high = sum;
}

LOOP void exact_axpy(ptrdiff_t m, double a, const double *x, double *high,
                     double *low) {
#pragma omp simd
    EACH(i, m) add_product(a, x[i], high + i, low + i);
}

/* start + x'(high + low), rounded once. */
LOOP double exact_dot(ptrdiff_t m, double start, const double *x, const double *high,
                      const double *low) {
    double sums[LANES] = {0}, errors[LANES] = {0}, error = 0;
    ptrdiff_t i = 0;
    for (; i + LANES <= m; i += LANES) {
#pragma omp simd
        EACH(lane, LANES) {
            add_product(x[i + lane], high[i + lane], sums + lane, errors + lane);
            errors[lane] += x[i + lane] * low[i + lane];
        }
    }
    for (; i < m; i++) {
        add_product(x[i], high[i], &start, &error);
        error += x[i] * low[i];
    }
    EACH(lane, LANES) {
        add_product(1, sums[lane], &start, &error);
        error += errors[lane];
    }
    return start + error;
}

/* One sparse column times LANES vectors that are stored row by row. */
LOOP void sparse_dots(ptrdiff_t count, const int *rows, const double *values,
                      const double *vectors, double *out) {
    double sums[LANES] = {0};
    EACH(i, count) {
        const double *row = vectors + (ptrdiff_t)rows[i] * LANES;
#pragma omp simd
        EACH(lane, LANES) sums[lane] += values[i] * row[lane];
    }
    EACH(lane, LANES) out[lane] = sums[lane];
}

#endif
