"""The page at `/`: static files that use only the public REST API."""
