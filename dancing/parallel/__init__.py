"""Searching a tree on workers.

A `Coordinator` takes tasks from a `Backlog`, hands them to `Runner`s by way of a `Transport`, and
commits each reply once. The main process as its own worker is one transport among the others.
"""
