"""Making a command out of a function, so that the common options are declared only once."""

import inspect
from collections.abc import Callable, Collection
from typing import Annotated, Any, NamedTuple

import typer

import dancing
from dancing.cli import streams
from dancing.cli.options import Options
from dancing.cli.pages import CommandPage, Row, epilog


def _print_version(wanted: bool) -> None:
    if wanted:
        streams.write(f"dancing {dancing.__version__}\n")
        raise typer.Exit


Version = Annotated[
    bool,
    typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True),
]
_File = Annotated[str | None, typer.Argument(metavar="FILE")]


class _Interruptible(CommandPage):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # on which typer would exit without a word
            raise typer.Abort from None


class Command(NamedTuple):
    function: Callable[..., None]
    examples: tuple[Row, ...]
    without: Collection[str]

    def add_to(self, application: typer.Typer) -> None:
        name, about = self.function.__name__, inspect.getdoc(self.function)
        examples = epilog(*self.examples)
        add = application.command(name, cls=_Interruptible, help=about, epilog=examples)
        solves = "options" in self.function.__annotations__
        add(self._with_common_options() if solves else self.function)

    def _with_common_options(self) -> Callable[..., None]:
        first, *specific = inspect.signature(self.function, eval_str=True).parameters.values()
        kind: type[Options] = first.annotation
        declared = inspect.signature(kind).parameters
        common = [declared[name] for name in declared if name not in self.without]
        unset = {name: declared[name].default.default for name in self.without}

        def run(*, argument: str | None = None, version: bool = False, **values: Any) -> None:
            shared = {parameter.name: values.pop(parameter.name) for parameter in common}
            if argument is not None:
                if shared["file"] is not None:
                    raise dancing.InputError("give one file, either as FILE or with -f")
                shared["file"] = argument
            self.function(kind(**shared, **unset), **values)

        keyword = inspect.Parameter.KEYWORD_ONLY
        run.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
            [
                inspect.Parameter("argument", keyword, default=None, annotation=_File),
                *(parameter.replace(kind=keyword) for parameter in specific + common),
                inspect.Parameter("version", keyword, default=False, annotation=Version),
            ]
        )
        run.__annotations__ = {}
        return run


def command(
    *examples: Row, without: Collection[str] = ()
) -> Callable[[Callable[..., None]], Command]:
    """Make a command of a function that takes `options` if it solves, and then flags of its own.

    The function's name is the command's, and its docstring the help. Each example is a command line
    and its purpose. `without` names the fields of `Options` that do not apply.
    """
    return lambda function: Command(function, examples, without)
