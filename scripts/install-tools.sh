#!/bin/sh
# Installs conda-forge packages into a folder: install-tools.sh FOLDER PACKAGE...
set -eu
folder=$1
shift
if ! command -v micromamba >/dev/null; then
	cat >&2 <<MESSAGE
This target needs micromamba, to install: $*
Install micromamba (https://mamba.readthedocs.io) and run it again.
MESSAGE
	exit 1
fi
rm -rf "$folder"
micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@"
touch "$folder/installed"
