#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
source_folder="$(cd "$(dirname "$0")" && pwd)"
umask 022

python=python3
if ! python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))'; then
    python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || python=python3.11
    apt-get update
    apt-get install -y "$python" "$python-venv"
fi
"$python" -m venv "$source_folder/../venv"
"$source_folder/../venv/bin/python" -m pip install --quiet -r "$source_folder/requirements.txt"
