"""The service's settings. Each field is read from the environment variable `ARGXAI_<FIELD>`."""

import json
import os
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from argxai.schema.errors import OptionError

ENV_PREFIX = "ARGXAI_"
SHARED_DIRECTORY_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"  # The temporary directory that a server's workers share.
BYTES_PER_MB = 1 << 20


def _parse_list(raw_value: object) -> object:
    """Return the items of a JSON array or a comma-separated list. Any other type is returned unchanged."""
    if not isinstance(raw_value, str):
        return raw_value
    if raw_value.startswith('["') or raw_value == "[]":
        return json.loads(raw_value)
    return [*filter(None, map(str.strip, raw_value.split(",")))]


def _parse_json_string(raw_value: object) -> object:
    return json.loads(raw_value) if isinstance(raw_value, str) else raw_value


_LIST_PARSER = BeforeValidator(_parse_list)
StringList = Annotated[list[str], NoDecode, _LIST_PARSER]
PathMapping = Annotated[dict[str, Path], NoDecode, BeforeValidator(_parse_json_string)]


class ServiceSettings(BaseSettings):
    """The configuration of the REST service. `docs/deployment.md` describes each field."""

    model_config = SettingsConfigDict(env_prefix=ENV_PREFIX, env_ignore_empty=True)

    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=1, le=65535)
    workers: int = Field(default=min(2, os.cpu_count() or 1), ge=1)
    packs: StringList = []  # served in addition to the built-in packs
    only: StringList = []  # served instead of the built-in packs
    templates: Path | None = None
    embeddings: Annotated[list[Path], NoDecode, _LIST_PARSER] = []  # files from `argxai embeddings build`
    references: PathMapping = {}  # directory of reference recordings, by pack id
    show_rows: bool = False  # whether callers may see individual patients: embeddings, and the rows that a pack holds

    api_key: SecretStr | None = None
    api_keys: Annotated[list[SecretStr], NoDecode, _LIST_PARSER] = []
    allowed_hosts: StringList = []
    cors_origins: StringList = []
    cds_issuers: PathMapping = {}  # JWK Set file, by issuer
    cds_lang: str = "en"
    cds_feedback_file: Path | None = None  # JSON Lines; without it, feedback is validated and discarded
    max_feedback_mb: float = Field(default=100, gt=0)  # the size at which that file takes no more
    public_url: str | None = None  # the external base URL behind a reverse proxy

    max_body_mb: float = Field(default=2, gt=0)
    max_bundle_mb: float = Field(default=32, gt=0)
    max_upload_mb: float = Field(default=200, gt=0)
    max_table_mb: float = Field(default=32, gt=0)
    max_batch_rows: int = Field(default=10_000, ge=1)
    max_queue: int = Field(default=256, ge=1)
    max_slow_queue: int = Field(default=32, ge=1)
    slow_processes: int = Field(default=1, ge=1)
    slow_seconds: float = Field(default=120, gt=0)
    shutdown_seconds: int = Field(default=30, ge=0)
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @property
    def accepted_keys(self) -> list[bytes]:
        """The non-blank values of `api_key` and `api_keys`, encoded as UTF-8."""
        stripped_keys = [key.get_secret_value().strip() for key in (self.api_key, *self.api_keys) if key]
        return [key.encode() for key in stripped_keys if key]


def is_loopback(host: str) -> bool:
    """Return whether `host` is a loopback address or `localhost`.

    Args:
        host: An IP address or a host name.
    """
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def load_settings(**overrides: Any) -> ServiceSettings:
    """Return the validated settings from the environment.

    Args:
        **overrides: Field values that take precedence over the environment.

    Raises:
        OptionError: If a value is invalid, a non-loopback `host` lacks an API key or a required `public_url`, or
            `embeddings` is set without `show_rows`.
    """
    try:
        settings = ServiceSettings(**overrides)
    except ValidationError as error:
        first_error = error.errors()[0]
        variable_name = f"{ENV_PREFIX}{first_error['loc'][0]}".upper()
        message = f"{variable_name}: {first_error['msg'].removeprefix('Value error, ')}."
        raise OptionError(message, field=variable_name) from None
    if not is_loopback(settings.host) and not settings.accepted_keys:
        raise OptionError(
            f"host '{settings.host}' is not a loopback address, and no API key is set.",
            field="host",
            cure=f"Set {ENV_PREFIX}API_KEY to a long random secret, or serve on 127.0.0.1.",
        )
    if settings.cds_issuers and not settings.public_url and not is_loopback(settings.host):
        # The client controls the Host header, so it cannot determine the expected audience.
        raise OptionError(
            f"{ENV_PREFIX}CDS_ISSUERS requires {ENV_PREFIX}PUBLIC_URL to verify a token's audience.",
            field=f"{ENV_PREFIX}PUBLIC_URL",
            cure=f"Set {ENV_PREFIX}PUBLIC_URL to the base URL that CDS clients call.",
        )
    if settings.embeddings and not settings.show_rows:
        raise OptionError(
            "An embeddings file holds every patient's id and features or recordings, and show_rows is not set.",
            field="embeddings",
            cure=f"If every caller may see them, pass --show-rows or set {ENV_PREFIX}SHOW_ROWS=true.",
        )
    return settings
