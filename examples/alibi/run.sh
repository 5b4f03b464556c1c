#!/bin/sh
# Usage: examples/alibi/run.sh ENVIRONMENT [--save FOLDER]
# Makes Alibi's environment if it is missing (with python3.11), serves argxai on loopback, and runs the example.
set -eu
here=$(dirname "$0")
environment=${1:?Name a folder for the environment of Alibi}
shift
if [ ! -x "$environment/bin/python" ]; then
    python3.11 -m venv "$environment"
    "$environment/bin/pip" install -r "$here/requirements.txt"
fi

port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
argxai serve --host 127.0.0.1 --port "$port" >/dev/null &
server=$!
trap 'kill "$server"' EXIT
curl --silent --fail --noproxy '*' --retry 30 --retry-delay 1 --retry-connrefused --output /dev/null "http://127.0.0.1:$port/healthz"
TF_CPP_MIN_LOG_LEVEL=3 "$environment/bin/python" "$here/ask_alibi.py" "http://127.0.0.1:$port" "$@"
