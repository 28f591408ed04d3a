"""Run the lessons and store their outputs: ``python notebooks/refresh.py [FILES]``."""

import io
import os
import sys
from base64 import b64decode, b64encode
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from PIL import Image

FOLDER = Path(__file__).resolve().parent
LESSONS = sorted(FOLDER.glob("*.ipynb"))
STILL = "A picture of the interactive page. Run this cell for the page itself."


def run(file):
    """Return a lesson with new outputs. One that fails or warns raises an error."""
    notebook = nbformat.read(file, as_version=4)
    client = NotebookClient(
        notebook, timeout=300, record_timing=False, coalesce_streams=True
    )
    inline = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    with TemporaryDirectory() as scratch:
        client.execute(cwd=scratch, env=inline)
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                raise RuntimeError(f"{file.name} warns:\n{output.text}")
            if "image/png" in output.get("data", {}):
                output.data["image/png"] = shrunk(b64decode(output.data["image/png"]))
        if "still" in cell.metadata:
            cell.outputs = still(cell.metadata.still)
    return notebook


def shrunk(png):
    """Give a picture a palette of colours, which makes its file small."""
    image = Image.open(io.BytesIO(png)).convert("RGB")
    small = image.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    small.save(file := io.BytesIO(), "png", optimize=True)
    return b64encode(file.getvalue()).decode()


def still(name):
    """Stand in for an explorer, which takes 5 MB, with its picture from the manual."""
    png = (FOLDER.parent / "docs" / "images" / name).read_bytes()
    parts = {"text/plain": STILL}, {"image/png": shrunk(png)}
    return [nbformat.v4.new_output("display_data", data) for data in parts]


if __name__ == "__main__":
    for lesson in map(Path, sys.argv[1:] or LESSONS):
        nbformat.write(run(lesson), lesson)
        print(f"{lesson.name}: {lesson.stat().st_size / 1000:.0f} kB")
