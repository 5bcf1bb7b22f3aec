"""Recipes, the PyTorch network and its export. Nothing else imports torch."""

import os

# Keep the CPU's compiled kernels for every window length; the default holds too few.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "8192")
