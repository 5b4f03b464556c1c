"""The REST service: a stateless client of the Python API.

To add routes, create a module with `router = create_router()` and list it in `app.py`, which applies the API key check,
the limits and the problem documents. A route takes `service: CurrentService` and `pack: ServedPack`, declares its body
with `openapi.declare_json_body`, reads it with `parsing.read_json_body`, runs its job in one of the service's
executors, and raises argxai's own errors. The dialogue routes are generated from `argxai.registry.MOVES`.
"""
