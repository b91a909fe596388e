import ast
import inspect
import textwrap

import pytest

from meclear_guard import MemoryGuard

METHODS = {
    name: getattr(member, "func", member)  # `nodes` is a cached property.
    for name, member in inspect.getmembers(MemoryGuard)
    if name[0] != "_"
}
TWINS = sorted(name for name, method in METHODS.items() if inspect.iscoroutinefunction(method))


def definition(name):
    return ast.parse(textwrap.dedent(inspect.getsource(METHODS[name].__code__))).body[0]


def work(name):
    return [ast.unparse(statement) for statement in definition(name).body[1:]]


@pytest.mark.parametrize("name", METHODS)
def test_an_editor_finds_each_method_and_its_docstring(name):
    found = definition(name)
    assert found.name == name
    assert ast.get_docstring(found)


@pytest.mark.parametrize("twin", TWINS)
def test_a_twin_takes_and_does_the_same(twin):
    name = twin.removeprefix("a")
    assert inspect.signature(METHODS[twin]) == inspect.signature(METHODS[name])
    assert [line.replace("await arun(", "run(") for line in work(twin)] == work(name)


def test_every_method_that_does_io_has_an_async_twin():
    only_sync = {name for name in METHODS.keys() - TWINS if f"a{name}" not in TWINS}
    wrappers = {"wrap_checkpointer", "wrap_model", "wrap_store"}
    assert only_sync == {"close", "middleware", "nodes", "register_cache", *wrappers}
