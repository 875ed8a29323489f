#!/bin/sh
# Builds release archives and their checksums in dist/: dist.sh VERSION TAGS LDFLAGS OS/ARCH...
set -eu
version=$1 tags=$2 ldflags=$3
shift 3
dist=$PWD/dist
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
rm -rf "$dist"
mkdir "$dist"

for platform; do
	os=${platform%/*} arch=${platform#*/} extension=tar.gz
	[ "$os" != windows ] || extension=zip
	name=vendorize_${version}_${os}_${arch}
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -tags "$tags" -ldflags "$ldflags" -o "$stage/$name/" ./cmd/vendorize
	cp -R README.md docs examples "$stage/$name"
	# git writes both formats, so zip need not be installed.
	(cd "$stage/$name" && git init --quiet && git add --force . &&
		git archive --prefix="$name/" --output="$dist/$name.$extension" "$(git write-tree)")
	echo "dist/$name.$extension"
done

cd "$dist"
if command -v sha256sum >/dev/null; then
	sha256sum vendorize_* >checksums.txt
else
	shasum -a 256 vendorize_* >checksums.txt
fi
