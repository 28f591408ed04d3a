"""From each kind of data to the design that the kernel takes."""
