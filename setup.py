"""Build the Cython kernel; everything else is in pyproject.toml."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SUPPORT = Path("lassopath/_kernel/support")
SANITIZE = os.environ.get("LASSOPATH_SANITIZE") == "1"
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
# No contraction: error-free sums need it off, and it keeps all processors equal.
FLAGS = ["-O3", "-g0", "-fopenmp-simd", "-fno-trapping-math", "-fno-math-errno"]
FLAGS += ["-ffp-contract=off"]


class BuildKernel(build_ext):
    """Compile in parallel, and leave a copy of the result beside the sources."""

    def build_extensions(self) -> None:
        """Add the flags that GCC and Clang understand."""
        self.parallel = self.parallel or os.cpu_count()
        if self.compiler.compiler_type != "msvc":
            for extension in self.extensions:
                extension.extra_compile_args = FLAGS.copy()
                if SANITIZE:
                    extension.extra_compile_args += ["-O1", "-g", *SANITIZERS]
                    extension.extra_link_args = SANITIZERS
        super().build_extensions()

    def run(self) -> None:
        """Build; Python started in the checkout imports the source folder."""
        super().run()
        if not self.inplace:
            self.copy_extensions_to_source()


extensions = [
    Extension(
        ".".join(source.with_suffix("").parts),
        [source.as_posix()],
        include_dirs=[SUPPORT.as_posix()],
        depends=[header.as_posix() for header in SUPPORT.glob("*.h")],
    )
    for source in sorted(Path("lassopath").rglob("*.pyx"))
]
setup(
    cmdclass={"build_ext": BuildKernel},
    ext_modules=cythonize(
        extensions,
        build_dir="build/sanitized" if SANITIZE else "build/c",
        compiler_directives={
            "language_level": 3,
            "boundscheck": SANITIZE,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
        },
    ),
)
