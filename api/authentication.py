"""The security schemes: an API key for all protected routes, and a JWT as an alternative for CDS Hooks."""

from hmac import compare_digest

from fastapi import Security, params
from fastapi.requests import HTTPConnection
from fastapi.security import APIKeyHeader, HTTPBearer

from .problems import create_unauthorized_error
from .service import get_service
from .settings import ServiceSettings

_API_KEY_HEADER = APIKeyHeader(name="X-API-Key", scheme_name="key", auto_error=False)


class _CredentialCheck(HTTPBearer):
    """The bearer scheme. It authenticates the request, and accepts a key from `X-API-Key` too."""

    def __init__(self, api_keys: list[bytes], accept_jwt: bool) -> None:
        super().__init__(scheme_name="bearer", description="An API key or, for CDS Hooks, a signed JWT.")
        self._api_keys = api_keys
        self._accept_jwt = accept_jwt

    async def __call__(self, request: HTTPConnection) -> None:
        scheme, _, credentials = request.headers.get("authorization", "").partition(" ")
        bearer_token = credentials.strip() if scheme.lower() == "bearer" else None
        provided_keys = [key.encode("latin-1") for key in (request.headers.get("x-api-key"), bearer_token) if key]
        if any(compare_digest(key, valid_key) for key in provided_keys for valid_key in self._api_keys):
            return
        service = get_service(request)
        if not self._accept_jwt or service.token_verifier is None:
            hint = "Send the key in the header 'Authorization: Bearer KEY' or 'X-API-Key: KEY'."
            raise create_unauthorized_error("The API key is missing or invalid.", hint)
        base_url = service.settings.public_url or str(request.base_url)
        relative_path = request.url.path.removeprefix(request.base_url.path)
        service.token_verifier.verify_token(bearer_token, f"{base_url.rstrip('/')}/{relative_path}")


def list_security_dependencies(settings: ServiceSettings, *, accept_jwt: bool = False) -> list[params.Depends]:
    """Return the dependencies that protect a router and declare its security schemes in OpenAPI.

    Args:
        settings: Supplies the API keys and the JWT issuers.
        accept_jwt: Whether a JWT from one of `settings.cds_issuers` is accepted instead of an API key.

    Returns:
        An empty list if no applicable credential is configured.
    """
    if not settings.accepted_keys and not (accept_jwt and settings.cds_issuers):
        return []
    return [Security(_CredentialCheck(settings.accepted_keys, accept_jwt)), Security(_API_KEY_HEADER)]
