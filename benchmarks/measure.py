"""Time, peak memory and the BLAS kernels in use."""

import ctypes
import gc
import math
import re
import time
from pathlib import Path

from threadpoolctl import threadpool_info, threadpool_limits


def best_times(calls, seconds=1.0, rounds=3):
    """Return each call's best time. They take turns, so noise hits them alike."""
    best = dict.fromkeys(calls, float("inf"))
    for turn in range(rounds):
        for name, call in calls.items():
            if turn and best[name] > 20 * seconds:
                continue
            deadline = time.perf_counter() + seconds / rounds
            while (start := time.perf_counter()) < deadline:
                call()
                best[name] = min(best[name], time.perf_counter() - start)
    return best


def best_time(call, seconds=1.0, rounds=3):
    return best_times({"": call}, seconds, rounds)[""]


def geometric_mean(ratios):
    return math.exp(sum(map(math.log, ratios)) / len(ratios))


def gain_from_threads(call, seconds=1.0):
    """Return the time on one thread over the time on the default number."""
    several = best_time(call, seconds)
    time.sleep(0.2)  # idle BLAS threads spin for a while
    with threadpool_limits(1):
        return best_time(call, seconds) / several


def with_peak_memory(call):
    """Return a call's result, and the megabytes that it made resident (Linux only)."""
    status = Path("/proc/self/status")
    if not status.exists():
        return call(), float("nan")

    def megabytes(key):
        return int(re.search(rf"{key}:\s*(\d+)", status.read_text())[1]) * 1024 / 1e6

    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    before = megabytes("VmRSS")
    result = call()
    return result, megabytes("VmHWM") - before


def blas_kernels():
    return [
        f"{Path(info['filepath']).parent.name}: {info['internal_api']} "
        f"{info['version']}, kernel {info.get('architecture')}"
        for info in threadpool_info()
        if info["user_api"] == "blas"
    ]
