"""The instruction set that the vector loops use on this processor."""

cdef extern from "vector.h":
    const char* WIDEST(const char* plain, const char* avx2, const char* avx512)

INSTRUCTION_SET = WIDEST(b"baseline", b"AVX2", b"AVX-512").decode()
