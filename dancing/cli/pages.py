"""Pages of help: examples, and then options in groups. They are plain text in a pipe."""

import inspect
import shutil
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

HELP_FLAGS = ["-h", "--help"]

Row = tuple[str, str]  # a term or an example, and what it does

_WIDEST = 100
_FEW = 8  # options, which need no groups
# These leave their groups, for one that comes first.
_COMMON = "--size --board --pieces --solutions --count --limit --generate --difficulty --pdf"


class CommandPage(TyperCommand):
    def get_help(self, ctx: Any) -> str:
        file = " [FILE]" if any(each.param_type_name == "argument" for each in self.params) else ""
        return _page(self, f"{ctx.command_path} [OPTIONS]{file}", _groups(self.get_params(ctx)))


class FrontPage(TyperGroup):
    def get_help(self, ctx: Any) -> str:
        commands = [(name, next(_paragraphs(each.help))) for name, each in self.commands.items()]
        groups = {"Commands": commands} | _groups(self.get_params(ctx))
        return _page(self, f"{ctx.command_path} COMMAND [OPTIONS] [FILE]", groups)


def epilog(*examples: Row) -> str:
    """Examples, laid out for a page."""
    width = max(len(line) for line, _ in examples)
    beside = [f"  {line:{width}}  # {purpose}" for line, purpose in examples]
    above = [f"  # {purpose}\n  {line}" for line, purpose in examples]
    return "\n".join(beside if max(map(len, beside)) <= 80 else above)


def _groups(parameters: Iterable[Any]) -> dict[str, list[Row]]:
    groups: defaultdict[str, list[Row]] = defaultdict(list, {"Common options": []})
    for option in parameters:
        if option.param_type_name == "option" and not option.hidden:
            flags = ", ".join(sorted(option.opts, key=len) + option.secondary_opts)
            usage = flags if option.is_flag else f"{flags} {option.metavar or 'VALUE'}"
            group = getattr(option, "rich_help_panel", None) or "About"
            common = not set(option.opts).isdisjoint(_COMMON.split())
            groups["Common options" if common else group].append((usage, option.help or ""))
    rows = [row for group in groups.values() for row in group]
    return {"Options": rows} if len(rows) <= _FEW else groups


def _page(command: Any, usage: str, groups: Mapping[str, list[Row]]) -> str:
    width = max(50, min(shutil.get_terminal_size().columns, _WIDEST))
    margin = max(len(term) for rows in groups.values() for term, _ in rows) + 4
    parts = [f"{_heading('Usage')} {usage}", f"{_heading('Examples')}\n{command.epilog}"]
    parts += _paragraphs(command.help, width - 1)
    for name, rows in groups.items():
        parts.append("\n".join([_heading(name), *_table(rows, margin, width)]))
    return "\n\n".join(parts)


def _table(rows: list[Row], margin: int, width: int) -> Iterator[str]:
    for term, meaning in rows:
        lines = textwrap.wrap(meaning, max(20, width - margin), break_on_hyphens=False)
        yield typer.style(f"  {term}".ljust(margin), fg="cyan") + f"\n{'':{margin}}".join(lines)


def _paragraphs(text: str | None, width: int = _WIDEST) -> Iterator[str]:
    """The paragraphs of a docstring, filled to a width but for those between lines of ```."""
    for paragraph in inspect.cleandoc(text or "").split("\n\n"):
        if paragraph.startswith("```"):
            yield textwrap.indent(paragraph.strip("`\n"), "  ")
        else:
            yield textwrap.fill(paragraph.replace("`", ""), width, break_on_hyphens=False)


def _heading(name: str) -> str:
    return typer.style(f"{name}:", bold=True)
