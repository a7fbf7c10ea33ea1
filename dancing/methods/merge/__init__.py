"""Counting by merging equal subproblems: dynamic programming over a moving frontier.

Options are decided in *steps*. A step takes at most one of its options, since they all hold one
item, its *gate*, that has room for only one. After any step, the *frontier* is the items that have
options both behind and ahead. Partial solutions that leave the frontier alike have the same
completions, so they are merged into one *state* that counts them. The states after a step are a
*layer*.

`order` finds steps with a narrow frontier, and `steps` lays the frontier out in bits. `loop` and
`layer` take one step, `shards` several, and `counter` all of them, within a budget of memory.
`by_cost` and `by_option` break the count down; for the latter, `backward` takes a step back.
`method` is what the portfolio calls.
"""
