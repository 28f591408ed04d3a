from collections.abc import Callable

class Pulse:
    def __init__(
        self,
        report: Callable[[int, int, float, float], object] | None = None,
        threads: int = 1,
        prepare: Callable[[], object] | None = None,
    ) -> None: ...
    def __enter__(self) -> Pulse: ...
    def __exit__(self, *error: object) -> None: ...
