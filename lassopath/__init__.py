"""The exact Lasso path, with every breakpoint, certified optimal.

Start from `lasso_path`. Each name loads its module on first use, which keeps
``import lassopath`` and ``lassopath --help`` quick.
"""

import lazy_loader

__version__ = "0.2.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
