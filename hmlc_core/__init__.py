"""Multi-label classification with label hierarchies."""

import lazy_loader

# The names are listed in __init__.pyi, and imported on first use: `select` should not wait for scikit-learn.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
