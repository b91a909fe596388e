"""Lists all that is supported for good. Run it to write `public.txt`."""

import asyncio
import dataclasses
import inspect
from pathlib import Path

import typer

import meclear_guard
import meclear_mem0
from meclear_cli.app import app
from meclear_guard import conformance
from meclear_guard.agent.nodes import Nodes
from meclear_server.app import create_app
from meclear_server.mcp_server import create_server
from meclear_server.service import Service
from meclear_server.settings import Settings

PINNED = Path(__file__).with_name("public.txt")
OURS = ("meclear_guard", "meclear_mem0")
NOT_MADE_BY_USERS = ("Backend", "Judge", "Nodes", "Question", "Traces")


def listing():
    service = Service(Settings())
    return [*names(), *commands(), *routes(service), *tools(service), *settings()]


def names():
    for module in (meclear_guard, meclear_mem0):
        for name in module.__all__:
            yield from describe(f"{module.__name__}.{name}", getattr(module, name))
    yield from describe("guard.nodes", Nodes)
    guard = meclear_guard.MemoryGuard("graph", ledger="sqlite://")
    yield from (f"guard.nodes.{name}" for name in vars(guard.nodes) if name[0] != "_")
    yield from (f"{conformance.__name__}.{name}" for name in conformance.__all__)


def describe(name, thing):
    if not inspect.isclass(thing):
        yield name + arguments(thing)
    elif issubclass(thing, BaseException):
        yield f"{name} is a {', '.join(base.__name__ for base in thing.__bases__)}"
    elif issubclass(thing, dict):
        yield f"{name} has {', '.join(thing.__annotations__)}"
    else:
        if thing.__name__ in NOT_MADE_BY_USERS:
            yield name
        elif dataclasses.is_dataclass(thing) and thing.__dataclass_params__.init:
            yield f"{name} has {', '.join(field.name for field in dataclasses.fields(thing))}"
        else:
            yield name + arguments(thing.__init__)
        ours = [base for base in thing.__mro__ if base.__module__.startswith(OURS)]
        foreign = {n for base in thing.__mro__ if base not in ours for n in vars(base)}
        members = {n: m for base in reversed(ours) for n, m in vars(base).items()}
        for member in sorted(n for n in members.keys() - foreign if n[0] != "_"):
            if inspect.isfunction(members[member]):
                yield f"{name}.{member}{arguments(members[member])}"
            elif hasattr(members[member], "__get__"):
                yield f"{name}.{member}"


def arguments(function):
    bare = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self"
    ]
    return str(inspect.Signature(bare))


def commands():
    for name, command in sorted(typer.main.get_command(app).commands.items()):
        flags = [flag for one in command.params for flag in (*one.opts, *one.secondary_opts)]
        yield f"meclear-guard {name} {' '.join(flags)}".strip()


def routes(service):
    described = create_app(service).openapi()
    for path, methods in sorted(described["paths"].items()):
        for method, route in methods.items():
            query = [one["name"] for one in route.get("parameters", ()) if one["in"] == "query"]
            yield f"{method.upper()} {path} {' '.join(query)}".strip()
    for name, shape in sorted(described["components"]["schemas"].items()):
        yield f"JSON {name} has {', '.join(shape.get('properties', ()))}"


def tools(service):
    offered = asyncio.run(create_server(service, allow_erase=True).list_tools())
    for tool in sorted(offered, key=lambda tool: tool.name):
        yield f"MCP {tool.name}({', '.join(tool.input_schema.get('properties', ()))})"


def settings():
    return (f"setting {name}" for name in Settings.model_fields if name != "source")


if __name__ == "__main__":
    PINNED.write_text("\n".join(listing()) + "\n", "utf-8")
