from . import nmr as nmr
from .datasets import load_diabetes as load_diabetes
