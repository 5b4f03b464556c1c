"""The web component `<argxai-panel>`, which other pages embed. It uses only the public REST API."""
