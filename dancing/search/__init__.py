"""Putting a question to the methods that the planner picks for it. `loop.Search` is the way in."""
