"""The file of a path or a model: a NumPy ``.npz`` archive with no pickle."""

import json
import os
from typing import Any

import numpy as np

from lassopath.files import replacing

FORMAT_VERSION = 3

SCALARS = "stop_reason", "backward_error", "stage", "n_samples", "total_ss", "y_mean"
FLAGS = "fit_intercept", "normalize", "positive", "l2", "method"
VECTORS = "penalty_weights", "sample_weight", "lower", "upper"
MODEL_SCALARS = "backward_error", "total_weight", "relax", "method"


def write_path(path: dict[str, Any], file: str | os.PathLike[str]) -> None:
    """Write a path's fields."""
    options = path["options"]._asdict()
    header = {name: path[name] for name in (*SCALARS, "names", "replicates")}
    header |= {name: options[name] for name in FLAGS}
    arrays = path["knots"]._asdict() | {name: options[name] for name in VECTORS}
    _write(path, header | {"kind": "path"}, arrays, file)


def write_model(model: dict[str, Any], file: str | os.PathLike[str]) -> None:
    """Write a model's fields."""
    header = {name: model[name] for name in MODEL_SCALARS}
    arrays = {name: model[name] for name in ("lam", "y_mean")} | {
        "starts": model["_starts"].astype(np.int64),
        "features": model["_features"].astype(np.int32),
        "values": model["_values"],
    }
    header |= {"kind": "model", "names": model["column_names"]}
    _write(model, header, arrays, file)


def _write(fit: dict[str, Any], header: Any, arrays: Any, file: Any) -> None:
    """Replace `file` only once the new one is whole."""
    header["encoding"] = fit["encoding"] and fit["encoding"].to_json()
    arrays |= {
        "format": "lassopath",
        "format_version": FORMAT_VERSION,
        "header": np.frombuffer(json.dumps(header).encode(), np.uint8),
        "column_norms": fit["column_norms"],
        "column_means": fit["column_means"],
    }
    with replacing(file) as scratch, scratch.open("wb") as stream:
        np.savez(stream, **{k: v for k, v in arrays.items() if v is not None})
