"""Verify the JWTs of CDS clients. Keys come only from configured files: a token's `jku` is never fetched."""

import os
import sqlite3
import time
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path

import jwt

from argxai.extras import guard_optional_imports
from argxai.io.documents import read_bytes
from argxai.schema.errors import OptionError

from ..problems import HttpProblemError, create_unauthorized_error
from ..settings import ENV_PREFIX, SHARED_DIRECTORY_VARIABLE

ALGORITHMS = ("ES384", "RS384", "ES256", "RS256", "ES512", "RS512", "PS256", "PS384", "PS512")
_CLOCK_SKEW_SECONDS = 60
_REQUIRED_CLAIMS = ["iss", "aud", "exp", "iat", "jti"]


class TokenVerifier:
    """Verifies JWTs against the public keys of the configured issuers, and rejects replayed tokens."""

    def __init__(self, key_files: Mapping[str, Path]) -> None:
        """Read the keys and open the database of used token ids.

        Args:
            key_files: The path of a JWK Set, by issuer.

        Raises:
            OptionError: If a file is not a set of public EC or RSA keys with ids.
            MissingExtra: If `cryptography` is not installed.
        """
        with guard_optional_imports(f"{ENV_PREFIX}CDS_ISSUERS"):
            import_module("cryptography")  # PyJWT needs it for EC and RSA keys.
        self._keys = {(issuer, key.key_id): key for issuer, path in key_files.items() for key in _read_keys(path)}
        # All workers share the ids of used tokens until each token expires.
        shared_directory = os.environ.get(SHARED_DIRECTORY_VARIABLE)
        database_path = Path(shared_directory, "tokens.sqlite") if shared_directory else ":memory:"
        self._database = sqlite3.connect(database_path, isolation_level=None, check_same_thread=False)
        self._database.executescript(
            "PRAGMA synchronous = OFF; "
            "CREATE TABLE IF NOT EXISTS used_tokens (issuer, id, expires_at, PRIMARY KEY (issuer, id))"
        )

    def verify_token(self, token: str | None, audience: str) -> None:
        """Check the token's signature and claims, and record its `jti` as used.

        Args:
            token: The bearer token, or None if the request has none.
            audience: The URL that the `aud` claim must contain.

        Raises:
            HttpProblemError: If the token is missing, invalid or replayed (401).
        """  # noqa: DOC501 (ruff takes `_create_token_error` for an exception class)
        if not token:
            raise _create_token_error("the request has no bearer token", audience)
        try:
            issuer = jwt.decode(token, options={"verify_signature": False}).get("iss")
            key = self._keys.get((str(issuer), jwt.get_unverified_header(token).get("kid")))
            if key is None:
                raise _create_token_error("no configured key matches its `iss` and `kid`", audience)
            claims = jwt.decode(
                token, key, ALGORITHMS, {"require": _REQUIRED_CLAIMS}, audience=audience, leeway=_CLOCK_SKEW_SECONDS
            )
        except (jwt.PyJWTError, TypeError) as error:  # TypeError: `alg` does not match the key type.
            raise _create_token_error(str(error), audience) from None
        self._database.execute("DELETE FROM used_tokens WHERE expires_at < ?", (time.time(),))
        row = issuer, ascii(claims["jti"]), float(claims["exp"]) + _CLOCK_SKEW_SECONDS
        if not self._database.execute("INSERT OR IGNORE INTO used_tokens VALUES (?, ?, ?)", row).rowcount:
            raise _create_token_error("its `jti` was used before", audience)


def _create_token_error(cause: str, audience: str) -> HttpProblemError:
    hint = f"Send a new JWT from a configured issuer as 'Authorization: Bearer', with `aud` {audience}."
    return create_unauthorized_error(f"Invalid token: {cause.rstrip('.')}.", hint)


def _read_keys(path: Path) -> list[jwt.PyJWK]:
    field, hint = f"{ENV_PREFIX}CDS_ISSUERS", 'Provide a JWK Set of public EC or RSA keys, each with a "kid".'
    try:
        keys = jwt.PyJWKSet.from_json(read_bytes(path, OptionError).decode("utf-8-sig")).keys
    except (jwt.PyJWTError, ValueError, AttributeError) as error:
        raise OptionError(f"{path} contains no usable key: {error}.", field=field, cure=hint) from None
    if not all(key.key_id and key.key_type in ("EC", "RSA") and not hasattr(key.key, "sign") for key in keys):
        raise OptionError(f"{path} contains a private or symmetric key, or a key without kid.", field=field, cure=hint)
    return keys
