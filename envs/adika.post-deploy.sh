#!/usr/bin/env bash
# Installs adika into the active environment. Run it from the top of the checkout.
set -euo pipefail
python -m pip install --constraint envs/pins.txt --editable .
