"""Shortcuts past visiting every solution: merging, symmetry, and the samples built on them."""
