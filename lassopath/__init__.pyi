from . import nmr as nmr
