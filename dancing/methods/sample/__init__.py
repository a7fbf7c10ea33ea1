"""Drawing solutions exactly uniformly: number them all, and draw numbers.

`unranking` numbers them by the layers of a merging count; `bucketing` sorts them as a search finds
them, for a problem that does not merge. A seed must fix the sample, so nothing that chooses between
the two, or within them, looks at a clock. Only the refusal of an endless listing does.
"""
