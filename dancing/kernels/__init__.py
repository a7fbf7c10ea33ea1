"""The search loops, all behind the interface in `kernel`."""
