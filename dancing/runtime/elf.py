"""Placing an x86-64 ELF object file in memory, without the wait for LLVM to load.

Our code is constant, and refers to everything by its whole 64-bit address. So all that there is to
linking it is to lay its sections end to end, and to write in those addresses.
"""

import ctypes
import mmap
import struct
from collections.abc import Callable
from typing import NamedTuple

_HEADER = struct.Struct("<40xQ12xH")  # where the table of sections is, and its length
_SECTION = struct.Struct("<4xIQ8xQQIIQ8x")
_SYMBOL = struct.Struct("<I2xHQ8x")  # where its name is, its section, and its place in that
_RELOCATION = struct.Struct("<QIIq")  # a place, a kind, a symbol, and a number to add
_ADDRESS = struct.Struct("<Q")

_PROGRAM, _SYMBOLS, _RELOCATIONS = 1, 2, 4  # kinds of section
_WRITABLE, _IN_MEMORY = 1, 2  # their flags
_ABSOLUTE = 1  # the kind of relocation, R_X86_64_64


class _Section(NamedTuple):
    kind: int
    flags: int
    offset: int
    size: int
    names: int  # of a table of symbols: the section that has their names
    subject: int  # of relocations: the section that they apply to
    alignment: int


def load(data: bytes, wanted: str, find: Callable[[str], int]) -> int:
    """The address of the symbol `wanted`, given a way to `find` those that the file lacks.

    Raises LookupError if the file needs more of a linker than this.
    """

    def content(section: _Section) -> bytes:
        return data[section.offset : section.offset + section.size]

    table, count = _HEADER.unpack_from(data)
    rows = _SECTION.iter_unpack(data[table : table + count * _SECTION.size])
    sections = [_Section(*row) for row in rows]
    image, starts = bytearray(), {}
    for number, section in enumerate(sections):
        if section.kind == _PROGRAM and section.flags & (_IN_MEMORY | _WRITABLE) == _IN_MEMORY:
            image += bytes(-len(image) % max(section.alignment, 1))
            starts[number] = len(image)
            image += content(section)
    memory = mmap.mmap(-1, len(image), flags=mmap.MAP_PRIVATE)
    memory.write(image)
    base = ctypes.addressof(ctypes.c_char.from_buffer(memory))

    [symbols] = [section for section in sections if section.kind == _SYMBOLS]
    names = content(sections[symbols.names])
    addresses, exported = {}, {}
    for number, (begin, home, place) in enumerate(_SYMBOL.iter_unpack(content(symbols))):
        name = names[begin : names.index(0, begin)].decode()
        if home in starts:
            addresses[number] = exported[name] = base + starts[home] + place
        elif name and not home:
            addresses[number] = find(name)

    for section in sections:
        if section.kind == _RELOCATIONS and section.subject in starts:
            for place, kind, symbol, addend in _RELOCATION.iter_unpack(content(section)):
                if kind != _ABSOLUTE:
                    raise LookupError(f"relocation of kind {kind}")
                address = (addresses[symbol] + addend) % 2**64
                _ADDRESS.pack_into(memory, starts[section.subject] + place, address)

    span = ctypes.c_void_p(base), ctypes.c_size_t(len(image))
    if ctypes.CDLL(None).mprotect(*span, mmap.PROT_READ | mmap.PROT_EXEC):
        raise LookupError("no executable memory")
    # Never unmapped, not even as Python exits, when a thread may still be running in it.
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(memory))
    return int(exported[wanted])
