"""What programs may rely on. `public.txt` has a line for each name, with its pinned parts.

A name or a part can be added with no edit here. Before a release, `python -m tests.release.public`
pins what the manual has come to show. It unpins nothing: to break a promise, edit the line and give
the upgrade step in the changelog.
"""

import asyncio
import dataclasses
import inspect
import re
from pathlib import Path

import typer

import meclear_guard
import meclear_mem0
from meclear_cli.app import app
from meclear_guard import conformance
from meclear_server.app import create_app
from meclear_server.mcp_server import create_server
from meclear_server.service import Service
from meclear_server.settings import Settings

PINNED = Path(__file__).with_name("public.txt")
ROOT = Path(__file__).parents[2]
MODULES = (meclear_guard, meclear_mem0)
OURS = ("meclear_guard", "meclear_mem0")
# Of any other class, users only read the fields, so their order is free.
MADE_BY_USERS = (
    "GuardedMemory",
    "LocalChatModel",
    "LocalEmbeddings",
    "MemoryGuard",
    "MemoryRecord",
    "Ruling",
    "Source",
)


def pinned():
    lines = (line.partition(":") for line in PINNED.read_text("utf-8").splitlines())
    return {name: set(parts.split()) for name, _, parts in lines}


def offered():
    """By name, its parts: parameters, flags, base classes, and fields, which begin with a stop."""
    service = Service(Settings())
    found = [*names(), *commands(), *routes(service), *tools(service), *settings()]
    return {name: set(parts) for name, parts in found}


def broken(promised, found):
    gone = [name for name in promised if name not in found]
    lost = ((name, promised[name] - found[name]) for name in promised if name in found)
    return gone + [f"{name}: {' '.join(sorted(parts))}" for name, parts in lost if parts]


def names():
    for module in MODULES:
        for name in module.__all__:
            yield from describe(f"{module.__name__}.{name}", getattr(module, name))
    with meclear_guard.MemoryGuard("graph", ledger="sqlite://") as guard:
        yield from describe("guard.nodes", type(guard.nodes))
        yield from ((f"guard.nodes.{name}", ()) for name in vars(guard.nodes) if name[0] != "_")
    yield from ((f"{conformance.__name__}.{name}", ()) for name in conformance.__all__)


def describe(name, thing):
    if not inspect.isclass(thing):
        yield name, parameters(thing) if inspect.isfunction(thing) else ()
    elif issubclass(thing, BaseException):
        yield name, [base.__name__ for base in thing.__mro__[1:-2]]
    elif issubclass(thing, dict):
        yield name, [f".{key}" for key in thing.__annotations__]
    else:
        ours = [base for base in thing.__mro__ if base.__module__.startswith(OURS)]
        foreign = {n for base in thing.__mro__ if base not in ours for n in vars(base)}
        members = {n: m for base in reversed(ours) for n, m in vars(base).items()}
        members = {n: m for n, m in members.items() if n[0] != "_" and n not in foreign}
        methods = {n: m for n, m in members.items() if inspect.isfunction(m)}
        fields = [n for n, m in members.items() if n not in methods and hasattr(m, "__get__")]
        if dataclasses.is_dataclass(thing):
            fields += [field.name for field in dataclasses.fields(thing)]
        made = parameters(thing.__init__) if thing.__name__ in MADE_BY_USERS else ()
        yield name, [*made, *(f".{field}" for field in fields)]
        yield from ((f"{name}.{n}", parameters(method)) for n, method in methods.items())


def parameters(function):
    """`k=5` has a default, and `1@text` can be passed first. `needs(...)` names all with none."""
    given = [one for one in inspect.signature(function).parameters.values() if one.name != "self"]
    given = [one for one in given if one.kind not in (one.VAR_KEYWORD, one.VAR_POSITIONAL)]
    yield f"needs({','.join(sorted(one.name for one in given if one.default is one.empty))})"
    for place, one in enumerate(given, 1):
        default = "" if one.default is one.empty else f"={one.default!r}".replace(" ", "")
        yield f"{'' if one.kind is one.KEYWORD_ONLY else f'{place}@'}{one.name}{default}"


def commands():
    for name, command in typer.main.get_command(app).commands.items():
        flags = [flag for one in command.params for flag in (*one.opts, *one.secondary_opts)]
        yield f"meclear-guard {name}", flags


def routes(service):
    """Bodies go by their route, since no client sees the name of a schema."""
    described = create_app(service).openapi()

    def fields(node, path):
        if isinstance(node, list):
            for one in node:
                yield from fields(one, path)
        elif isinstance(node, dict) and "$ref" in node:
            yield from fields(described["components"]["schemas"][node["$ref"].split("/")[-1]], path)
        elif isinstance(node, dict):
            for name, shape in node.get("properties", {}).items():
                yield f"{path}.{name}"
                yield from fields(shape, f"{path}.{name}")
            yield from fields([one for key, one in node.items() if key != "properties"], path)

    for path, methods in described["paths"].items():
        for method, route in methods.items():
            query = [one["name"] for one in route.get("parameters", ()) if one["in"] == "query"]
            good = [one for status, one in route["responses"].items() if status.startswith("2")]
            body = fields(route.get("requestBody"), "body")
            yield f"{method.upper()} {path}", [*query, *body, *fields(good, "")]


def tools(service):
    for tool in asyncio.run(create_server(service, allow_erase=True).list_tools()):
        yield f"MCP {tool.name}", tool.input_schema.get("properties", ())


def settings():
    yield "settings", Settings.model_fields.keys() - {"source"}


def pin(root=ROOT):
    """Add every name, with all that it takes, and with the fields that the manual's code shows."""
    pages = (path.read_text("utf-8") for path in (root / "README.md", *root.glob("docs/*.md")))
    code = (span for page in pages for _, span in re.findall(r"(`+)(.+?)\1", page, re.S))
    shown = set(re.findall(r"\w+", " ".join(code)))
    promised = pinned()
    for name, parts in offered().items():
        kept = {part for part in parts if part[0] != "." or shown >= set(part[1:].split("."))}
        promised[name] = promised.get(name, set()) | kept
    lines = (" ".join([f"{name}:", *sorted(parts)]) for name, parts in sorted(promised.items()))
    PINNED.write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    pin()
