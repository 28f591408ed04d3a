/* What compilers must be told, so that a loop is written once for every processor. */
#ifdef __GNUC__
#define INLINE static inline __attribute__((always_inline))
#else
#define INLINE static __forceinline
#endif

#define PRAGMA(text) _Pragma(#text)
#ifdef __clang__ /* it would take four vectors a step, and leave a long remainder */
#define SIMD(...) PRAGMA(clang loop vectorize(assume_safety) interleave_count(1))
#elif defined(__GNUC__)
#define SIMD(...) PRAGMA(omp simd __VA_ARGS__)
#else
#define SIMD(...)
#endif

/* LOOP(type, name, (arguments), parameters) { body } compiles the body for each
   instruction set. The first call points `name` at the widest that both the processor
   and the operating system support; threads that race store the same address. */
#if defined(__x86_64__) && defined(__GNUC__)
#define HAS __builtin_cpu_supports
#define WIDEST(plain, avx2, avx512)                                           \
    (HAS("avx512vl") && HAS("avx512bw") && HAS("avx512dq") ? avx512           \
     : HAS("avx2") && HAS("fma") ? avx2 : plain)
#define FOR(features) static __attribute__((unused, target(features)))
#define LOOP(type, name, arguments, ...)                                              \
    INLINE type name##_body(__VA_ARGS__);                                             \
    FOR("sse2") type name##_plain(__VA_ARGS__) { return name##_body arguments; }      \
    FOR("avx2,fma") type name##_avx2(__VA_ARGS__) { return name##_body arguments; }   \
    FOR("avx512vl,avx512bw,avx512dq,fma")                                             \
    type name##_avx512(__VA_ARGS__) { return name##_body arguments; }                 \
    static type name##_first(__VA_ARGS__), (*name)(__VA_ARGS__) = name##_first;       \
    FOR("sse2") type name##_first(__VA_ARGS__) {                                      \
        return (name = WIDEST(name##_plain, name##_avx2, name##_avx512)) arguments;   \
    }                                                                                 \
    INLINE type name##_body(__VA_ARGS__)
#else
#define WIDEST(plain, avx2, avx512) plain
#define LOOP(type, name, arguments, ...) static inline type name(__VA_ARGS__)
#endif

/* On Windows, GCC spills wide registers as if the stack were aligned for them. So the
   assembler is to read each aligned move as an unaligned one. */
#if defined(__MINGW64__) && defined(__x86_64__) && !defined(__clang__)
#define READ_AS(from, to) __asm__(".macro " #from " x:vararg\n" #to " \\x\n.endm");
READ_AS(vmovapd, vmovupd) READ_AS(vmovaps, vmovups) READ_AS(vmovdqa, vmovdqu)
READ_AS(vmovdqa32, vmovdqu32) READ_AS(vmovdqa64, vmovdqu64)
#endif
