"""Pictures of the path and of its geometry.

Each static plot takes `ax`, returns it, and changes no global state.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
