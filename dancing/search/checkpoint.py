"""The checkpoint file, as docs/formats.md lays it out: a header line, and then JSON."""

import hashlib
import json
import re
from typing import Any, NamedTuple

import numpy as np

from dancing.methods import stored
from dancing.model.errors import InputError
from dancing.model.lowering import Lowering
from dancing.search import migrations

VERSION = 2
MAGIC = b"dancing checkpoint "
_HEADER = re.compile(re.escape(MAGIC) + rb"(\d{1,9}) (\S*)[ \t]*[\r\n]")


class Snapshot(NamedTuple):
    """All that a checkpoint holds, as data for JSON."""

    problem: str  # its fingerprint
    question: str  # its name
    answer: Any  # the question's state
    methods: Any  # by name: the state of each
    nodes: int
    seconds: float
    kernel: str
    output: Any  # the mark of the output file, if there is one

    @property
    def finished(self) -> bool:
        """Whether a listing has nothing more to give."""
        searched = "done" in self.methods or self.methods.get("tree", {}).get("tasks") == []
        return searched and not self.answer["held"]


def fingerprint(lowering: Lowering) -> str:
    """A hash of all that gives option numbers their meaning. Names and labels are no part of it."""
    problem, matrix = lowering.problem, lowering.problem._matrix
    costs = () if matrix.costs is None else matrix.costs
    rarer = matrix.given_weights, lowering.meanings, lowering.copies
    digest = hashlib.sha256()
    for numbers in (
        [matrix.item_count],
        *(matrix.lower, matrix.upper, matrix.starts, matrix.items, matrix.colors, costs),
        *(problem.included, problem.excluded),
        *(numbers.ravel() for numbers in rarer if numbers is not None),
    ):
        digest.update(len(numbers).to_bytes(8, "little"))
        digest.update(np.ascontiguousarray(numbers, dtype="<i8").data)
    return digest.hexdigest()


def encode(snapshot: Snapshot) -> bytes:
    body = json.dumps(snapshot._asdict(), separators=(",", ":")).encode()
    return b"%s%d %s\n%s\n" % (MAGIC, VERSION, _checksum(body), body)


def decode(data: bytes) -> Snapshot:
    header = _HEADER.match(data)
    if not header:
        raise InputError("not a checkpoint of dancing's, or damaged in its first line")
    if not 1 <= (version := int(header[1])) <= VERSION:
        raise InputError(f"a checkpoint of version {version}, and we read up to version {VERSION}")
    body = data[header.end() :].strip()  # mail and editors change the ends of lines
    if _checksum(body) != header[2]:
        raise InputError("the checkpoint is damaged: its checksum does not match")
    with stored.trusting_nothing():
        fields = json.loads(body)
        saved = Snapshot(**migrations.from_version_1(**fields) if version == 1 else fields)
        stored.require(isinstance(saved.kernel, str) and 0 <= saved.seconds < 1e18)
        stored.require(stored.within([saved.nodes], 0, 2**256))
    return saved


def _checksum(body: bytes) -> bytes:
    return hashlib.sha256(body).hexdigest().encode()
