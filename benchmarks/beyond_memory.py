"""Wide genotypes from a memory map, through Dask, and on a cluster.

Run ``python -m benchmarks.beyond_memory [--only PART ...]``. Each path has an intercept
and stops at 500 active columns. The memory is that allocated beyond the file.
"""

import argparse
import os
import tempfile
import threading
import time
from collections import Counter
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from unittest.mock import patch

import dask.array as da
import numpy as np
import psutil

import lassopath as lp
from lassopath.engine.streaming import rounds

OPTIONS = {"fit_intercept": True, "max_active": 500, "progress": False}
WIDTH = 5000  # columns in a block


def block(n, block_id):
    """Return genotypes whose allele frequencies are from 0.05 to 0.5."""
    rng = np.random.default_rng(block_id[1])
    limits = rng.integers(13, 128, (WIDTH, 1), np.uint8)
    first, second = (rng.integers(256, size=(WIDTH, n), dtype="u1") for _ in range(2))
    return np.add(first < limits, second < limits, dtype=np.int8).T


def genotypes(n, p):
    """Return a lazy X, and a y in which 50 columns explain half of the variance."""
    chunks, rng = ((n,), (WIDTH,) * (p // WIDTH)), np.random.default_rng(0)
    X = da.map_blocks(partial(block, n), chunks=chunks, meta=np.empty((0, 0), np.int8))
    signal = X[:, rng.choice(2 * WIDTH, 50)].compute() @ rng.normal(size=50)
    return X, signal + signal.std() * rng.normal(size=n)


def report(name, call):
    """Print a call's time, its peak memory, and how often it went through X."""
    process, done, sizes = psutil.Process(), threading.Event(), []

    def watch():
        while not done.wait(0.01):
            memory = process.memory_info()
            sizes.append(memory.rss - memory.shared)

    (watcher := threading.Thread(target=watch)).start()
    time.sleep(0.05)
    counts = Counter()

    def counting(name):
        """Unlike a mock, this keeps no arguments alive."""
        function = getattr(rounds, name)
        return lambda *given, **more: counts.update([name]) or function(*given, **more)

    with patch.multiple(
        rounds, **{n: counting(n) for n in ("one_pass", "read_columns")}
    ):
        start = time.perf_counter()
        result, seconds = call(), time.perf_counter() - start
    done.set()
    watcher.join()
    print(
        f"{name}: {seconds:.1f} s, {(max(sizes) - sizes[0]) / 1e6:.0f} MB, "
        f"{counts['one_pass']} passes and {counts['read_columns']} reads of a pool",
        flush=True,
    )
    return result


def mapped(folder, n, p, order):
    lazy, y = genotypes(n, p)
    file = Path(folder, f"{p}{order}.npy")
    X = np.lib.format.open_memmap(file, "w+", np.int8, (n, p), order == "F")
    da.store(lazy, X)
    X.flush()
    return np.load(file, mmap_mode="r"), y


def local(folder):
    X, y = mapped(folder, 2000, 300_000, "C")
    report("Memory map, C order", partial(lp.lasso_path, X, y, **OPTIONS))
    X, y = mapped(folder, 2000, 300_000, "F")
    path = report("Memory map, F order", partial(lp.lasso_path, X, y, **OPTIONS))
    for chunks in (2000, WIDTH), (100, -1):
        lazy = da.from_array(X, chunks, name=False)
        report(
            f"Dask, in chunks of {chunks}", partial(lp.lasso_path, lazy, y, **OPTIONS)
        )
    report("Ten folds", partial(lp.cross_validate, X, y, **OPTIONS))
    if find_spec("adelie"):
        adelie(folder, X, y, path)


def adelie(folder, X, y, path):
    import adelie

    file, threads = str(Path(folder, "X.snpdat")), os.cpu_count()
    (stored := adelie.io.snp_unphased(file)).write(np.asfortranarray(X))
    stored.read()
    grid = np.geomspace(*path.lambdas[[0, -1]], 100) / len(y)
    matrix = adelie.matrix.snp_unphased(stored, n_threads=threads)
    settings = {"lmda_path": grid, "early_exit": False, "progress_bar": False}
    start = time.perf_counter()
    adelie.grpnet(matrix, adelie.glm.gaussian(y), n_threads=threads, **settings)
    print(f"adelie's snp_unphased, 100 λ: {time.perf_counter() - start:.1f} s")


def scaling(folder):
    for p in 100_000, 1_000_000:
        X, y = mapped(folder, 2000, p, "F")
        report(f"Memory map, 2,000 × {p:,}", partial(lp.lasso_path, X, y, **OPTIONS))


def cluster(_):
    from distributed import Client

    settings = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with Client(n_workers=2, threads_per_worker=1, memory_limit="2GB", **settings):
        X, y = genotypes(10_000, 1_000_000)
        report(
            "Two workers, 10,000 × 1,000,000", partial(lp.lasso_path, X, y, **OPTIONS)
        )


def main():
    parts = {part.__name__: part for part in (local, scaling, cluster)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    for name in parser.parse_args().only:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](folder)


if __name__ == "__main__":
    main()
