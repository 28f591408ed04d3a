/* The loops that run over a whole vector at every knot. */
#ifndef LASSOPATH_VECTOR_H
#define LASSOPATH_VECTOR_H

#include <float.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>

#include "dispatch.h"

#define EACH(i, n) for (ptrdiff_t i = 0; i < (n); i++)
#define LANES 8
#define ROUGH_ONE 32000

static inline double larger(double a, double b) { return a > b ? a : b; }
static inline double smaller(double a, double b) { return a < b ? a : b; }

/* The sign that a correlation counts with. `only` is 0 if either sign can enter. */
static inline double side_of(double value, double only) {
    return only != 0 ? only : value < 0 ? -1.0 : 1.0;
}

/* A running extreme, which ignores NaN. Clang vectorises one only over integers, so
   there a rank is a double's bits, with the negative ones flipped into order. */
#ifdef __clang__
typedef int64_t Rank;
typedef union { double value; int64_t bits; } Word;
INLINE Rank flip(int64_t bits) { return bits < 0 ? bits ^ INT64_MAX : bits; }
INLINE Rank rank_of(double value) { return flip((Word){value}.bits); }
INLINE double value_of(Rank rank) { return (Word){.bits = flip(rank)}.value; }
INLINE Rank raised(Rank most, double value) {
    Rank rank = rank_of(larger(value, -INFINITY));
    return rank > most ? rank : most;
}
INLINE Rank lowered(Rank least, double value) { return ~raised(~least, -value); }
#else
typedef double Rank;
#define rank_of(value) (value)
#define value_of(rank) (rank)
#define raised(most, value) larger(value, most)
#define lowered(least, value) smaller(value, least)
#endif

/* OpenMP may start a reduction at infinity or at DBL_MAX, so no result may rest on
   which. */
static inline double unbounded(double value) {
    return fabs(value) < DBL_MAX ? value : copysign(INFINITY, value);
}

/* A segment, by slot. Each state must stay between `low` and `high`, which are
   multiplied by lambda for an inactive variable. They may be infinite. */
typedef struct {
    double *state, *target, *low, *high, *active;
} Motion;

/* The ratio test: the odds at which each state meets an edge, negative if it is past
   it. These loops avoid related conditions, which compilers turn into branches. */
LOOP(double, event_odds, (m, now, lam, floor, odds),
     ptrdiff_t m, Motion now, double lam, double floor, double *odds) {
    Rank least = rank_of(INFINITY);
    floor = smaller(floor, DBL_MAX);
    SIMD(reduction(min : least))
    EACH(i, m) {
        double target = now.target[i], state = now.state[i], active = now.active[i];
        double low = now.low[i], high = now.high[i], heading = target - active * state;
        double edge = smaller(larger(copysign(INFINITY, heading), low), high);
        double resting = 1 - active;
        double gap = (active + resting * lam) * edge - state;
        double speed = target - (active != 0 ? edge : 0);
        double too_slow = resting * floor - speed * copysign(1, heading);
        double ratio = larger(copysign(INFINITY, too_slow), gap / speed);
        odds[i] = ratio;
        least = lowered(least, ratio);
    }
    return unbounded(value_of(least));
}

/* Blend the state with the target, and return the active coefficients' l1 norm.
   `nearness` is at most zero within a relative `window` of an edge at `lam`. */
LOOP(double, advance, (m, now, keep, add, lam, window, nearness),
     ptrdiff_t m, Motion now, double keep, double add, double lam, double window,
     double *nearness) {
    double sum = 0;
    SIMD(reduction(+ : sum))
    EACH(i, m) {
        double target = now.target[i], active = now.active[i];
        double state = keep * now.state[i] + add * target, size = fabs(state);
        double times = active + (1 - active) * lam;
        double gap = smaller(times * now.high[i] - state, state - times * now.low[i]);
        nearness[i] = gap - window * (size + fabs(target));
        now.state[i] = state;
        sum += active * size;
    }
    return sum;
}

/* The indices of the few values that are at most `limit`. */
LOOP(ptrdiff_t, indices_up_to, (m, values, limit, found),
     ptrdiff_t m, const double *values, double limit, ptrdiff_t *found) {
    ptrdiff_t count = 0, start = 0;
    for (; start + 32 <= m; start += 32) {
        /* The low half counts the hits, and the high half adds up their places. */
        int64_t hits = 0;
        SIMD(reduction(+ : hits))
        EACH(i, 32) hits += -(int64_t)(values[start + i] <= limit) & (i << 32 | 1);
        if ((int32_t)hits == 1)
            found[count++] = start + (hits >> 32);
        else if (hits)
            EACH(i, 32) if (values[start + i] <= limit) found[count++] = start + i;
    }
    for (; start < m; start++)
        if (values[start] <= limit) found[count++] = start;
    return count;
}

LOOP(void, blend, (m, keep, x, add, y),
     ptrdiff_t m, double keep, double *x, double add, const double *y) {
    SIMD()
    EACH(i, m) x[i] = keep * x[i] + add * y[i];
}

/* Take `times` a column from the target, and then scale that column. */
LOOP(void, eliminate, (m, target, times, column, scale),
     ptrdiff_t m, double *target, double times, double *column, double scale) {
    SIMD()
    EACH(i, m) {
        double entry = column[i];
        target[i] -= times * entry;
        column[i] = scale * entry;
    }
}

LOOP(void, multiply, (m, x, y, out),
     ptrdiff_t m, const double *x, const double *y, double *out) {
    SIMD()
    EACH(i, m) out[i] = x[i] * y[i];
}

/* out += the first `count` columns of a, or those `listed`, times their weights.
   For a few short columns, gemv spends as long on its call and its lock. */
LOOP(void, add_columns, (m, count, a, ld, listed, weights, out),
     ptrdiff_t m, ptrdiff_t count, const double *a, ptrdiff_t ld,
     const ptrdiff_t *listed, const double *weights, double *out) {
    for (ptrdiff_t first = 0; first < count; first += 4) {
        const double *x[4];
        double w[4];
        EACH(k, 4) {
            ptrdiff_t at = first + k < count ? first + k : first;
            x[k] = a + (listed ? listed[at] : at) * ld;
            w[k] = first + k < count ? weights[at] : 0;
        }
        SIMD()
        EACH(i, m)
            out[i] += (w[0] * x[0][i] + w[1] * x[1][i]) +
                      (w[2] * x[2][i] + w[3] * x[3][i]);
    }
}

LOOP(void, add_sizes, (m, x, sums), ptrdiff_t m, const double *x, double *sums) {
    SIMD()
    EACH(i, m) sums[i] += fabs(x[i]);
}

LOOP(double, weighted_l1, (m, x, weight),
     ptrdiff_t m, const double *x, const double *weight) {
    double sum = 0;
    SIMD(reduction(+ : sum))
    EACH(i, m) sum += fabs(x[i]) * weight[i];
    return sum;
}

LOOP(double, sum_of_squares, (m, x), ptrdiff_t m, const double *x) {
    double sum = 0;
    SIMD(reduction(+ : sum))
    EACH(i, m) sum += x[i] * x[i];
    return sum;
}

/* Round a vector whose entries, times `factor`, are at most ROUGH_ONE. */
LOOP(void, to_rough, (m, x, factor, out),
     ptrdiff_t m, const double *x, double factor, int16_t *out) {
    SIMD()
    EACH(i, m) out[i] = (int16_t)((int32_t)(factor * x[i] + 32768.5) - 32768);
}

/* Products of `width` columns with four vectors, all of 32 * `blocks` entries. By
   Cauchy-Schwarz, no partial sum for vectors of norm ROUGH_ONE can overflow. */
LOOP(void, rough_products, (blocks, width, columns, vectors, out),
     ptrdiff_t blocks, ptrdiff_t width, const int16_t *columns, const int16_t *vectors,
     float *out) {
    const ptrdiff_t n = 32 * blocks;
    const float unit = 1.0 / ROUGH_ONE / ROUGH_ONE;
    EACH(j, width) {
        const int16_t *x = columns + j * n, *xb = x, *xc = x, *xd = x;
        int32_t a = 0, b = 0, c = 0, d = 0;
#if defined(__clang__) && defined(__x86_64__)
        /* Clang multiplies in 16 bits only if it cannot see that a factor is shared. */
        __asm__("" : "+r"(xb), "+r"(xc), "+r"(xd));
#pragma clang loop vectorize_width(32) interleave_count(1)
#endif
        EACH(i, n) {
            a += x[i] * vectors[i];
            b += xb[i] * vectors[n + i];
            c += xc[i] * vectors[2 * n + i];
            d += xd[i] * vectors[3 * n + i];
        }
        out[j] = unit * a, out[width + j] = unit * b;
        out[2 * width + j] = unit * c, out[3 * width + j] = unit * d;
    }
}

/* reach = max(reach, factor * |correlation| + margin) */
LOOP(void, raise_reach, (m, correlation, factor, margin, only_side, reach),
     ptrdiff_t m, const float *correlation, double factor, double margin,
     const double *only_side, double *reach) {
    SIMD()
    EACH(i, m) {
        double c = correlation[i], sided = only_side[i] * c;
        double value = factor * (only_side[i] != 0 ? sided : fabs(c)) + margin;
        reach[i] = larger(value, reach[i]);
    }
}

typedef struct {
    const double *coef, *correlation;
    double lam, scale;
} Endpoint;

/* What the optimality conditions ask of each column. */
typedef struct {
    double *weight, *lower, *upper, *inverse_norm;
    int bounded; /* some bound is finite */
} Terms;

/* The backward error at both ends of a segment, under that segment's signs.
   `closest` is the least distance from an edge that a resting coefficient's
   correlation keeps at both ends. */
INLINE double error_within(ptrdiff_t m, Endpoint start, Endpoint end, Terms terms,
                           int bounded, double *closest) {
    const double per0 = 1 / start.scale, per1 = 1 / end.scale;
    const double lam0 = start.lam * per0, lam1 = end.lam * per1;
    Rank worst = rank_of(0), outside = rank_of(0), nearest = rank_of(-INFINITY);
    SIMD(reduction(max : worst, outside, nearest))
    EACH(i, m) {
        double b0 = start.coef[i], b1 = end.coef[i], w = terms.weight[i];
        double least = smaller(b0, b1), most = larger(b0, b1);
        /* The edges of the correlation over lambda; they cross if the sign changes. */
        double low = copysign(w, most - DBL_MIN), high = copysign(w, least + DBL_MIN);
        double c0 = start.correlation[i] * per0, c1 = end.correlation[i] * per1;
        double over0 = c0 - lam0 * high, under0 = lam0 * low - c0;
        double over1 = c1 - lam1 * high, under1 = lam1 * low - c1;
        double over = larger(over0, over1), rides_high = smaller(over0, over1);
        double under = larger(under0, under1), rides_low = smaller(under0, under1);
        double from_rest = fabs(b0) + fabs(b1), beyond = low - high;
        if (bounded) { /* resting on a bound frees one side of the correlation */
            double lower = terms.lower[i], upper = terms.upper[i];
            double up = least < upper ? 0 : DBL_MAX, down = most > lower ? 0 : DBL_MAX;
            over -= up, rides_high -= up, under -= down, rides_low -= down;
            from_rest = smaller(from_rest, smaller(upper - least, most - lower));
            beyond = larger(beyond, larger(most - upper, lower - least));
        }
        double rides = larger(rides_high, rides_low) * terms.inverse_norm[i];
        worst = raised(worst, larger(over, under) * terms.inverse_norm[i]);
        outside = raised(outside, beyond);
        nearest = raised(nearest, rides - (from_rest > 0 ? DBL_MAX : 0));
    }
    *closest = unbounded(-value_of(nearest));
    return value_of(outside) > 0 ? INFINITY : value_of(worst);
}

/* Compiled twice, so that a path without bounds does not pay for them. */
LOOP(double, segment_error, (m, start, end, terms, closest),
     ptrdiff_t m, Endpoint start, Endpoint end, Terms terms, double *closest) {
    return terms.bounded ? error_within(m, start, end, terms, 1, closest)
                         : error_within(m, start, end, terms, 0, closest);
}

/* high + low += a * b, to twice the working precision (Ogita, Rump and Oishi). */
static inline void add_product(double a, double b, double *high, double *low) {
    double product = a * b, sum = *high + product, part = sum - *high;
    *low += fma(a, b, -product) + ((*high - (sum - part)) + (product - part));
    *high = sum;
}

LOOP(void, exact_axpy, (m, a, x, high, low),
     ptrdiff_t m, double a, const double *x, double *high, double *low) {
    SIMD()
    EACH(i, m) add_product(a, x[i], high + i, low + i);
}

/* start + x'(high + low), rounded once. */
LOOP(double, exact_dot, (m, start, x, high, low),
     ptrdiff_t m, double start, const double *x, const double *high,
     const double *low) {
    double sums[LANES] = {0}, errors[LANES] = {0}, error = 0;
    ptrdiff_t i = 0;
    for (; i + LANES <= m; i += LANES) {
        SIMD()
        EACH(lane, LANES) {
            add_product(x[i + lane], high[i + lane], sums + lane, errors + lane);
            errors[lane] += x[i + lane] * low[i + lane];
        }
    }
    for (; i < m; i++) {
        add_product(x[i], high[i], &start, &error);
        error += x[i] * low[i];
    }
#pragma GCC unroll 1 /* or clang keeps each lane in a register of its own */
    EACH(lane, LANES) {
        add_product(1, sums[lane], &start, &error);
        error += errors[lane];
    }
    return start + error;
}

/* One sparse column times LANES vectors that are stored row by row. */
LOOP(void, sparse_dots, (count, rows, values, vectors, out),
     ptrdiff_t count, const int *rows, const double *values, const double *vectors,
     double *out) {
    double sums[LANES] = {0};
    EACH(i, count) {
        const double *row = vectors + (ptrdiff_t)rows[i] * LANES;
        SIMD()
        EACH(lane, LANES) sums[lane] += values[i] * row[lane];
    }
    EACH(lane, LANES) out[lane] = sums[lane];
}

#endif
