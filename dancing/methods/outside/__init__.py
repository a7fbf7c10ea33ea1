"""Methods that work in a child process, on libraries that only the child imports.

`method` has the parent's side. In the child, `instance` is the problem less its restrictions;
`clauses` restates it for `cadical` and `cores`; `linear` does for `highs` and `optimum`, whose
claims `exact` checks, with `cuts` if need be; and `weights` looks for a proof by weights, which
`proof` checks and puts in words.
"""
