"""A module for each command. As a rule it reads its input, and hands the problem to `answer`."""
