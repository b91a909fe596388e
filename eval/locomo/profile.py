"""A run's settings, read from a TOML file.

`--profile` takes `smoke`, `local`, `paper`, or the path of a file like those in `profiles/`.

Without a key, the role `memory` is "observations" (LoCoMo's own), `fault` is "seeded" (templates),
`judge` is "words" or "local", and `embedding`, `answer` and `diagnosis` are "local". With the
provider "openai", Mem0 extracts turn by turn, a model writes the faults, and the judge also grades.

`MECLEAR_<ROLE>_MODEL`, `_BASE_URL` and `_API_KEY` set a role from the environment, as in
`MECLEAR_ANSWER_MODEL=google/flan-t5-base`. A hosted role with no endpoint of its own uses
`OPENAI_BASE_URL` and `OPENAI_API_KEY`.

The `paper` profile needs spacy, its `en_core_web_sm`, and fastembed. It is tested only against
mocks, and without those. Run `preflight`, `plan` and `probe` before paying for it.
"""

import os
import tomllib
from pathlib import Path
from typing import Any, Literal, Self, get_args

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from eval.locomo.cases import Structure
from meclear_guard.errors import InvalidInputError

RoleName = Literal["memory", "embedding", "answer", "judge", "fault", "diagnosis"]
ROLES: tuple[RoleName, ...] = get_args(RoleName)
BUILT_IN = Path(__file__).parent / "profiles"

_PROVIDERS = {
    "memory": ("observations", "openai"),
    "embedding": ("local", "openai"),
    "answer": ("local", "openai"),
    "judge": ("words", "local", "openai"),
    "fault": ("seeded", "openai"),
    "diagnosis": ("local", "openai"),
}


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Role(_Strict):
    """Who does one job. `provider = "openai"` means any OpenAI-compatible endpoint."""

    provider: str
    model: str = ""
    temperature: float | None = None
    max_tokens: PositiveInt | None = None
    extra_body: dict[str, Any] | None = None
    base_url: str | None = None
    api_key_env: str | None = Field(None, pattern=r"^[A-Z_][A-Z0-9_]*$")

    @property
    def hosted(self) -> bool:
        return self.provider == "openai"

    @property
    def label(self) -> str:
        return self.model or self.provider

    def identity(self) -> dict[str, Any]:
        """What decides its replies. An endpoint may move, or change its key, during a run."""
        return self.model_dump(exclude={"base_url", "api_key_env"}, exclude_none=True)


class Profile(_Strict):
    """What a run does.

    Attributes:
        conversations: Which ones; by default all.
        sessions: How many of each one's first chat sessions.
        top_k: Memories recalled.
        trials: Trials that must agree.
        cases: The most cases of each structure in a conversation.
        attempts: Sets of faults to try on one question.
        without_hybrid_search: Declares that Mem0 runs without spaCy and BM25.
        workers: Calls at once, each with `retries` and a `timeout` in seconds.
    """

    name: str
    seed: NonNegativeInt = 0
    conversations: tuple[str, ...] = ()
    sessions: PositiveInt | None = None
    top_k: PositiveInt = 5
    trials: PositiveInt = 2
    cases: dict[Structure, PositiveInt] = {}
    attempts: PositiveInt = 1
    without_hybrid_search: bool = False
    workers: PositiveInt = 8
    retries: NonNegativeInt = 4
    timeout: PositiveFloat = 120
    roles: dict[RoleName, Role]

    @model_validator(mode="after")
    def _check_roles(self) -> Self:
        for name in ROLES:
            if (role := self.roles.get(name)) is None:
                raise ValueError(f"roles.{name} is missing")
            if role.provider not in _PROVIDERS[name]:
                raise ValueError(f"roles.{name}.provider must be one of {_PROVIDERS[name]}")
            if not role.model and (role.hosted or name in ("embedding", "answer", "diagnosis")):
                raise ValueError(f"roles.{name}.model is missing")
        return self

    def settings(self, *names: str) -> dict[str, Any]:
        """The named settings and roles as one flat table, such as `roles.answer.model`."""
        roles = {name: self.roles[name].identity() for name in ROLES if name in names}
        flat = {f"roles.{name}.{k}": v for name, role in roles.items() for k, v in role.items()}
        return flat | {name: getattr(self, name) for name in names if name not in roles}


def load_profile(choice: str) -> Profile:
    """A built-in profile by name, or any TOML file. The environment can name other models."""
    built_in = {path.stem: path for path in sorted(BUILT_IN.glob("*.toml"))}
    path = built_in.get(choice, Path(choice))
    if not path.is_file():
        raise InvalidInputError(
            f"No profile {choice!r}. Use {', '.join(built_in)} or the path of a TOML file."
        )
    try:
        raw = path.read_bytes()
        text = raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        table = tomllib.loads("\n".join(text.splitlines()))
        profile = Profile.model_validate({"name": path.stem} | table)
    except ValidationError as error:
        # Only names are quoted: a misplaced value may be a key.
        problems = (
            f"{'.'.join(map(str, e['loc']))}: {e['msg']}" if e["loc"] else str(e["ctx"]["error"])
            for e in error.errors()
        )
        raise InvalidInputError(f"{path} is not a profile. {'; '.join(problems)}.") from None
    except (OSError, ValueError) as error:
        raise InvalidInputError(f"{path} cannot be read as TOML in UTF-8: {error}") from None
    roles = {name: _from_environment(name, role) for name, role in profile.roles.items()}
    return profile.model_copy(update={"roles": roles})


def _from_environment(name: str, role: Role) -> Role:
    prefix, env = f"MECLEAR_{name.upper()}", os.environ.get
    if role.model:
        role = role.model_copy(update={"model": env(f"{prefix}_MODEL") or role.model})
    if not role.hosted:
        return role
    shared_key = None if env(f"{prefix}_API_KEY") else "OPENAI_API_KEY"
    base_url = env(f"{prefix}_BASE_URL") or role.base_url
    # The shared key goes only to the shared endpoint.
    if base_url and base_url != env("OPENAI_BASE_URL"):
        shared_key = None
    return role.model_copy(
        update={
            "base_url": base_url or env("OPENAI_BASE_URL"),
            "api_key_env": role.api_key_env or shared_key or f"{prefix}_API_KEY",
        }
    )
