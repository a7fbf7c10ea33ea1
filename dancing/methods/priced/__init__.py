"""Branch and bound for the cheapest covers, as wrappers around any kernel.

Give each item a *price*. An option's *reduced cost* is its cost less the prices of its items.
Whatever the prices, a cover costs a fixed sum plus its options' reduced costs: so prices prove a
lower bound, and rule out each option whose reduced cost exceeds the gap from there to the cutoff.
Good prices are sought in floating point, but they are rounded before use, and all that prunes is
integer arithmetic. A rounding error can cost time, and never an answer.

`fixed` prices the top of a subtree with NumPy, and leaves the search to its kernel. `fresh` prices
every node with the compiled dual simplex method, and hands its kernel only small subtrees.
"""
