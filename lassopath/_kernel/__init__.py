"""The parts of the path engine; the driver in `lassopath._core` joins them."""
