"""The vector loops use what the processor offers."""

import sys

import pytest
from numpy._core._multiarray_umath import __cpu_features__

from lassopath._kernel.support.vector import INSTRUCTION_SET


@pytest.mark.skipif(sys.platform == "win32", reason="MSVC builds the baseline only")
def test_the_widest_set_that_numpy_finds_is_chosen():
    found = {name for name, present in __cpu_features__.items() if present}
    if found >= {"AVX512VL", "AVX512BW", "AVX512DQ"}:
        assert INSTRUCTION_SET == "AVX-512"
    elif found >= {"AVX2", "FMA3"}:
        assert INSTRUCTION_SET == "AVX2"
    else:
        assert INSTRUCTION_SET == "baseline"
