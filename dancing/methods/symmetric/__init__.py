"""Using the symmetries that nobody declared, in groups of any size.

`count` finds them when a count, or a search with no solution yet, looks long enough to pay for it;
`classes` gives one solution of each class. Both merge the top of the tree in a `frontier`, and
leave the rest to a tree search. BLISS cannot be paused, so it has processes of its own.
"""
