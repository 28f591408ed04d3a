from collections.abc import Callable

class Pulse:
    def __init__(
        self, report: Callable[[int, int, float, float], object] | None = None
    ) -> None: ...
