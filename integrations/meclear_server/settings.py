"""The settings that the command line, the servers and the worker share."""

import json
import os
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
)

from meclear_guard import InvalidInputError
from meclear_guard.integration import check_scope, with_variables
from meclear_server.files import read_text

FILE_NAME = "meclear.toml"
DEFAULT_SCOPE = "default"
EVERY_SCOPE = "*"

_PREFIX = "MECLEAR_"
_SQLITE = "sqlite:///"
_MEM0 = "mem0:"
_ALSO_MEM0S = {"host", "port", "model", "token"}


def _host_name(name: str) -> str:
    if "/" in name or name.count(":") == 1 or "*" in name:
        raise ValueError("give the name alone, with no scheme, port or wildcard")
    return name


def _secret(secret: SecretStr) -> SecretStr:
    if len(secret.get_secret_value()) < 16:
        raise ValueError("a secret needs at least 16 characters")
    return secret


Secret = Annotated[SecretStr, AfterValidator(_secret)]
Scope = Annotated[str, AfterValidator(check_scope)]


class Token(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    secret: Secret
    scopes: list[Literal["*"] | Scope] = Field(min_length=1)


class Settings(BaseModel):
    """docs/settings.md says what each one means."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    scope: Scope | None = None
    home: Path | None = None
    ledger: str | None = Field(None, repr=False)
    memory: str | None = Field(None, repr=False)
    mem0: dict[str, Any] | None = Field(None, repr=False)
    model: str = "local"
    judge: str | None = None
    screening: bool = True
    policy: Literal["repair", "propose"] = "repair"
    repairs_per_hour: PositiveInt = 30
    repair_timeout: PositiveFloat = 120
    host: str = "127.0.0.1"
    port: int = Field(8765, ge=0, le=65535)
    allowed_hosts: list[Annotated[str, AfterValidator(_host_name)]] = []
    token: Secret | None = None
    tokens: list[Token] = []
    # Not a setting: the file that was read.
    source: Path | None = None

    @property
    def every_token(self) -> list[Token]:
        master = [Token(secret=self.token, scopes=[EVERY_SCOPE])] if self.token else []
        return [*master, *self.tokens]


def load_settings(path: Path | None = None, **given: object) -> Settings:
    """The file's settings, overridden by the environment's, overridden by those `given`."""
    path = path or _find_file()
    values = _read(path) if path else {}
    origins = {name: f"{path}: {name}" for name in values}
    for name in Settings.model_fields.keys() - {"source"}:
        variable = _PREFIX + name.upper()
        if text := os.environ.get(variable, "").strip():
            values[name] = _filled(_from_environment(name, text), name, variable)
            origins[name] = variable
    for name, value in given.items():
        if value is not None:
            values[name], origins[name] = value, f"--{name}"
    try:
        return Settings.model_validate(values | {"source": path})
    except ValidationError as error:
        # Pydantic's own text would quote the value, which may be a secret.
        problem = error.errors()[-1]
        key, *rest = problem["loc"]
        place = ".".join([origins[str(key)], *(str(part) for part in rest[:2])])
        unknown = problem["type"] == "extra_forbidden"
        said = "there is no such setting" if unknown else problem["msg"]
        if unknown and rest and rest[-1] in Settings.model_fields:
            said = "move it above the [[tokens]] tables"
        raise InvalidInputError(f"{place}: {said.removeprefix('Value error, ')}") from None


def _find_file() -> Path | None:
    if named := os.environ.get(_PREFIX + "SETTINGS"):
        return Path(named).expanduser()
    return Path(FILE_NAME) if Path(FILE_NAME).is_file() else None


def _read(path: Path) -> dict[str, Any]:
    try:
        values = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InvalidInputError(f"{path} is not valid TOML: {error}.") from None
    except RecursionError:
        raise InvalidInputError(f"{path} is nested too deeply.") from None
    _check_misreadings(path, values)
    values = {name: _filled(value, name, f"{path}: {name}") for name, value in values.items()}
    # An MCP client starts the server in any folder, so the file's paths count from the file.
    folder = path.absolute().parent
    values.setdefault("home", ".meclear")
    for name, prefix in (("home", ""), ("ledger", _SQLITE), ("memory", _MEM0)):
        value = values.get(name)
        if isinstance(value, str) and value.startswith(prefix) and ":memory:" not in value:
            values[name] = prefix + str(folder / Path(value.removeprefix(prefix)).expanduser())
    return values


def _filled(value: Any, name: str, origin: str) -> Any:
    """With its variables. A password may hold a `$`, so `$NAME` counts only alone or in a path."""
    if isinstance(value, dict):
        return {key: _filled(one, name, origin) for key, one in value.items()}
    if isinstance(value, list):
        return [_filled(one, name, origin) for one in value]
    if not isinstance(value, str):
        return value
    is_path = name == "home" or value.startswith((_SQLITE, _MEM0, "$HOME/"))
    try:
        return with_variables(value, bare=is_path or bool(re.fullmatch(r"\$\w+", value)))
    except InvalidInputError as error:
        raise InvalidInputError(f"{origin}: {error}") from None


def _check_misreadings(path: Path, values: dict[str, Any]) -> None:
    """What is valid TOML, and not what the writer meant."""
    if "source" in values:
        raise InvalidInputError(f"{path}: source: there is no such setting")
    for name in ("home", "ledger", "memory"):
        if any(character < " " for character in str(values.get(name))):
            raise InvalidInputError(
                f"{path}: {name}: a backslash was read as an escape. Use 'single quotes'."
            )
    tables = [values.get("mem0")]
    for table in tables:
        if isinstance(table, dict):
            if strays := table.keys() & Settings.model_fields.keys() - _ALSO_MEM0S:
                raise InvalidInputError(
                    f"{path}: {min(strays)} is inside the [mem0] table. Move it above that."
                )
            tables += table.values()


def _from_environment(name: str, text: str) -> Any:
    if name == "allowed_hosts":
        return text.replace(",", " ").split()
    if name not in ("tokens", "mem0"):
        return text
    try:
        return json.loads(text)
    except ValueError:
        raise InvalidInputError(f"{_PREFIX}{name.upper()} is not valid JSON.") from None
