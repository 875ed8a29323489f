#!/bin/sh
# Builds a vendor's operator from its Go module, for the stand-in node: build-operator.sh NAME FOLDER
# FOLDER gets the sources of two releases as old/ and new/, and in images/ a program under the name of each image.
# Only the new release is compiled, since a second one would double the time.
set -eu
name=$1
folder=$2
here=$(cd "$(dirname "$0")/.." && pwd)
case $name in
cert-manager)
	module=github.com/cert-manager/cert-manager old=v1.19.6 new=v1.21.3 chart=deploy/charts/cert-manager crds=deploy/crds
	package=./standin images='cert-manager-webhook cert-manager-cainjector cert-manager-controller'
	;;
kueue)
	module=sigs.k8s.io/kueue old=v0.17.0 new=v0.17.8 chart=charts/kueue crds=''
	package=./cmd/kueue images=kueue
	;;
*)
	echo "There is no operator called $name." >&2
	exit 2
	;;
esac

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# copy VERSION PATH DESTINATION copies a part of the module.
copy() {
	go mod download "$module@$1"
	cp -R "$(go env GOMODCACHE)/$module@$1/$2" "$3"
	chmod -R u+w "$3"
}

# release VERSION DESTINATION copies the sources, and fills in the version as the vendor does when it publishes them.
release() {
	mkdir "$2"
	copy "$1" "$chart" "$2/chart"
	[ -z "$crds" ] || copy "$1" "$crds" "$2/crds"
	[ -f "$2/chart/Chart.yaml" ] || mv "$2/chart/Chart.template.yaml" "$2/chart/Chart.yaml"
	sed -i "s/: v0\.0\.0\$/: $1/" "$2/chart/Chart.yaml"
	sed -i "s/tag: release-[0-9.]*\$/tag: $1/" "$2/chart/values.yaml"
}

rm -rf "$folder"
mkdir -p "$folder/images"
release "$old" "$folder/old"
release "$new" "$folder/new"
copy "$new" . source
if [ -d "$here/e2e/testdata/operators/$name" ]; then
	cp -R "$here/e2e/testdata/operators/$name" "source/$package"
fi
# Optimizing would take longer than the tests that it could speed up.
CGO_ENABLED=0 go build -C source -gcflags='all=-N -l -dwarf=false' -ldflags='-s -w' -o "$folder/program" "$package"
for image in $images; do
	ln "$folder/program" "$folder/images/$image"
done
touch "$folder/installed"
