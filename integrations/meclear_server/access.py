"""Who is asking, and which scopes are theirs."""

import hmac
import secrets
import time
from dataclasses import dataclass

from meclear_guard import GuardError, ScopeError
from meclear_guard.integration import check_scope
from meclear_server.settings import DEFAULT_SCOPE, EVERY_SCOPE, Settings, Token

SESSION_SECONDS = 12 * 3600


class UnauthorizedError(GuardError):
    """The request has no token, or one that the server does not know."""


class ForbiddenError(GuardError):
    """The token does not cover the scope, whether or not that scope exists."""


@dataclass(frozen=True)
class Access:
    """What one token may do. `scopes` is `None` for every scope."""

    scopes: tuple[str, ...] | None
    default: str | None

    def scope(self, *named: str | None) -> str:
        """The scope of a request, which may name it in several places or in none."""
        names = {check_scope(name) for name in named if name is not None}
        if len(names) > 1:
            raise ScopeError("The request names more than one scope.")
        scope = names.pop() if names else self.default
        if scope is None:
            raise ScopeError("The token covers several scopes, so the request must name one.")
        if self.scopes is not None and scope not in self.scopes:
            raise ForbiddenError("The token does not cover this scope.")
        return scope


def by_header(settings: Settings, authorization: str | None) -> Access:
    if not settings.every_token:
        return _access(settings, None)
    scheme, _, secret = (authorization or "").partition(" ")
    return _access(settings, _find(settings, secret.strip() if scheme.lower() == "bearer" else ""))


class Sessions:
    """Who is signed in to the page. A restart signs everybody out."""

    def __init__(self) -> None:
        self._open: dict[str, tuple[str, float]] = {}

    def start(self, settings: Settings, secret: str) -> str:
        """A cookie's value. It is not the token, since browsers send cookies to every port."""
        _find(settings, secret)
        for old, (_, ends) in self._open.copy().items():
            if ends < time.time():
                self.end(old)
        session = secrets.token_urlsafe()
        self._open[session] = secret, time.time() + SESSION_SECONDS
        return session

    def end(self, session: str) -> None:
        self._open.pop(session, None)

    def access(self, settings: Settings, session: str) -> Access:
        if not settings.every_token:
            return _access(settings, None)
        secret, ends = self._open.get(session, ("", 0))
        if ends < time.time():
            raise UnauthorizedError("Sign in with a token.")
        return _access(settings, _find(settings, secret))


def _find(settings: Settings, secret: str) -> Token:
    for token in settings.every_token:
        if _same(secret, token.secret.get_secret_value()):
            return token
    raise UnauthorizedError("The token is missing or unknown.")


def _access(settings: Settings, token: Token | None) -> Access:
    if token is None:
        return Access(None, settings.scope or DEFAULT_SCOPE)
    # With tokens there are several users, whose memories must not pool in a default scope.
    if EVERY_SCOPE in token.scopes:
        return Access(None, settings.scope)
    if len(token.scopes) == 1:
        return Access(tuple(token.scopes), token.scopes[0])
    return Access(tuple(token.scopes), settings.scope if settings.scope in token.scopes else None)


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())
