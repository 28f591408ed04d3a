"""The path's file: a NumPy ``.npz`` archive with no pickle. See docs/saving.md."""

import json
import os
from typing import Any

import numpy as np

from lassopath.files import replacing

FORMAT_VERSION = 2

SCALARS = "stop_reason", "backward_error", "stage", "n_samples", "total_ss", "y_mean"
FLAGS = "fit_intercept", "normalize", "positive", "l2", "method"
VECTORS = "penalty_weights", "sample_weight", "lower", "upper"


def write(path: dict[str, Any], file: str | os.PathLike[str]) -> None:
    """Write a path's fields, replacing `file` only once the new one is whole."""
    header = {
        **{name: path[name] for name in SCALARS},
        **{name: getattr(path["options"], name) for name in FLAGS},
        "names": path["names"],
        "replicates": path["replicates"],
        "encoding": path["encoding"] and path["encoding"].to_json(),
    }
    arrays: dict[str, Any] = {
        "format": "lassopath",
        "format_version": FORMAT_VERSION,
        "header": np.frombuffer(json.dumps(header).encode(), np.uint8),
        **path["knots"]._asdict(),
        "column_norms": path["column_norms"],
        "column_means": path["column_means"],
        **{name: getattr(path["options"], name) for name in VECTORS},
    }
    with replacing(file) as scratch, scratch.open("wb") as stream:
        np.savez(stream, **{k: v for k, v in arrays.items() if v is not None})
