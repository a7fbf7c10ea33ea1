"""What the solver stands on: compiled code, clocks, files and child processes.

Compiled code is written with `jit`, `arrays` and `lanes`. `loading` finds it in the `cache`, under
its `fingerprint`, and has `linker` make it callable. What the cache lacks is made in a child
process by `compiler`, `wrapper` and `instructions`, which alone import Numba.
"""
