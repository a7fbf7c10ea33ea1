"""The sizes past which input is refused, before memory is spent on it."""

from dancing.model.errors import InputError

FILE_BYTES = 1 << 30
ITEMS = 10_000_000
OPTIONS = 20_000_000
ENTRIES = 200_000_000
BOUND = 1_000_000_000  # and a weight, or a repeat
UNBOUNDED = BOUND + 1  # stands for an upper bound where there is none
COST = 10**11  # so that the costs of OPTIONS options add up within 64 bits
DIFFERENT_COSTS = 10_000_000  # of solutions, in a count by cost
WORKERS = 1024


def require_within(amount: int, limit: int, what: str) -> None:
    """Refuse `amount` of `what` (a plural noun) if it is over `limit`."""
    if amount > limit:
        raise InputError(f"too many {what}: {amount:,}, and the limit is {limit:,}")


def checked_multiple(number: int, what: str) -> int:
    """A weight or a repeat."""
    if not 1 <= number <= BOUND:
        raise InputError(f"{what} must be from 1 to {BOUND:,}, not {number:,}")
    return number


def checked_bounds(lower: int, upper: int | None) -> tuple[int, int]:
    """Bounds as a matrix holds them."""
    if not 0 <= lower <= (BOUND if upper is None else upper) <= BOUND:
        bounds = f"{lower}:{'' if upper is None else upper}"
        raise InputError(f"bounds {bounds} are not in order between 0 and {BOUND:,}")
    return lower, UNBOUNDED if upper is None else upper
