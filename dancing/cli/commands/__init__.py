"""A module for each command: it reads its input, and hands the problem to `answer`."""
