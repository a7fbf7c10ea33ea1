"""Every tuned number that decides who runs when. `tests.bench.scheduler` varies each."""

# Shares: a method's seconds for each second of the tree search's.
FAVOURITE = 4  # the problem has a shape that the method is known to be good at
SECOND_STRING = 0.25  # restarts: another search of the same tree, which seldom loses by much
OUTSIDER = 0.1  # it seldom wins here

# The portfolio's rule.
HEDGE = 0.02  # of the leader's whole time: the most that any other method may have
SIMPLER = 4  # times a rival's estimate, within which a method with an easier problem leads
HOPELESS = 1e6  # times the leader's estimate: such a method's hedge is of the time so far
OWED = 1 / 6  # of the time after the grace: the least, since any method may be the only one to win
LONGEST_TURN = 0.1  # seconds between looks at the deadline, the checkpoint and the progress
GRACE = 1.5  # seconds for which the shares alone decide: six times a command's start-up
SHORTEST_TURN = 0.001  # seconds; turns grow with a method's time, so switching costs little
WATCHING_TURN = 0.02  # seconds between looks at solvers that run beside the workers

# Shapes, in mean options to a primary item. With more, our kernels do better.
CADICAL_OPTIONS = 12
HIGHS_OPTIONS = 45

# Set-up, measured: seconds, and those for each entry and item. A shorter search never pays for it.
CHILD_SET_UP = 0.03, 2e-6  # a process, a library and an encoding
BLISS_SET_UP = 0.035, 7e-7  # most of it is the import of igraph
MERGING_SET_UP = 0.002, 1.5e-7, 4e-6  # finding an order of steps
PARTS_SET_UP = 0.001, 3e-7  # the forced moves, and the components of what is left
RESTARTS_SET_UP = 0.03, 1.5e-7  # no second search could save enough of a shorter one to matter

# Going first.
OPENING = 0.003  # seconds on `plain`, which loads nothing, in case that is all it takes
RESTARTS_HEAD_START = 0.005, 1.2e-6  # as long as planning takes, so easy problems wait for none
HINT_HEAD_START = 0.5, 3e-5  # about what the relaxation takes, since a hint makes it tight
WEIGHTS_HEAD_START = 0.15  # seconds: a proof comes soon, as a rule, or not at all

# Planning a tree search.
PLANNING = 0.03  # of the time that the search is expected to take
NEW_KERNEL = 0.1  # the same, for a second kernel at the start: it can be several times as fast
FIRST_PLANNING = 0.1  # seconds before it begins, as one solution of a vast tree may be enough
EVEN_PLANNING = 2.0  # seconds: t of search earn sqrt(2 t) of planning, which is at most 1 + t/2

# When to change course.
LONG_SEARCH = 1.0  # seconds, from which adaptive workers are worth their start
HARD_CASE = 0.1  # seconds for which one case of `solve_each` may hold up the rest without help
COMPILED_PACE = 2e-9  # seconds a node at best, which a search expects while it is on `plain`
LAYER_GROWTH = 2  # merging's layers to come, over the present one
TRIFLE = 50  # options: a part with no more is not worth starting workers for
STEADY_FLOW = 10  # solutions, from whose pace it can be told when more will come
FEW_TO_COUNT = 1_000_000  # solutions: a count that may stop this soon has no use for merging
