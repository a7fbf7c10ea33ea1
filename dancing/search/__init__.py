"""Putting a question to the methods in its table. `loop.Search` is the way in."""
