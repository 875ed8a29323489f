#!/bin/sh
# Makes a git repository that stands in for a vendor, with the example operator's two releases as tags.
set -eu
releases=$(cd "$(dirname "$0")/../operator" && pwd)
git init --quiet "${1:?name a folder for the repository}"
cd "$1"

release() {
	cp "$releases/$2" install.yaml
	git add install.yaml
	git -c user.name=Vendor -c user.email=vendor@example.com -c commit.gpgSign=false commit --quiet --message "Release $1"
	git -c tag.gpgSign=false tag "$1"
}

release v1.0.0 operator.yaml
release v2.0.0 operator-v2.yaml
