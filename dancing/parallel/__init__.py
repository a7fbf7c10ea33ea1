"""Working on other processes and machines.

A `Dispatcher` hands requests to `Workers` by way of a `Transport`, and retries those that are lost.
The main process as its own worker is one transport among the others. For a tree search, a
`Coordinator` makes the requests from a `Backlog` of tasks, and `Runner`s serve them.
"""
