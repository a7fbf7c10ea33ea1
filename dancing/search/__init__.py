"""Running a search: one coordinator, fed by this process, worker processes or an executor.

`run.Search` is the way in. It takes the search through its stages; in each, a `Coordinator` hands
the tasks in the `Ledger` to `Runner`s, by way of a `Transport`, and commits their replies.
"""
