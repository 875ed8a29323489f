#!/bin/sh
# Builds the Dockerfile with buildah, on base images that it makes itself, and runs the result.
# It needs root, but no container engine and no registry.
set -eu
for tool in buildah debootstrap; do
	command -v $tool >/dev/null || {
		echo "$tool is missing; on Debian: apt-get install buildah netavark debootstrap" >&2
		exit 1
	}
done
work=$(mktemp -d)
chmod 755 "$work"
trap 'rm -rf --one-file-system "$work"' EXIT
export BUILDAH_ISOLATION=chroot
buildah() { command buildah --root "$work/storage" --runroot "$work/run" --storage-driver vfs "$@"; }

debootstrap --variant=minbase stable "$work/debian" >"$work/debootstrap.log"
base=$(buildah from scratch)
buildah copy --quiet "$base" "$work/debian" /
buildah config --env PATH=/usr/local/go/bin:/usr/local/bin:/usr/bin:/usr/sbin "$base"
buildah commit --quiet --rm "$base" base

# Go and its caches are lent from this machine.
go mod download
buildah build --pull-never --tag vendorize --build-arg BUILD_IMAGE=base --build-arg RUNTIME_IMAGE=base --build-arg VERSION=image-test \
	--volume "$(go env GOROOT):/usr/local/go:ro" --volume "$(go env GOMODCACHE):/root/go/pkg/mod" --volume "$(go env GOCACHE):/root/.cache/go-build" .

container=$(buildah from --pull-never vendorize)
configured() { buildah inspect --type image --format "{{range .OCIv1.Config.$1}}{{.}} {{end}}" vendorize; }
run() { buildah run "$container" -- env -u HOME "$@"; }
# check WHAT PATTERN COMMAND...
check() {
	what=$1 pattern=$2
	shift 2
	"$@" >"$work/output"
	grep -q "$pattern" "$work/output" || {
		echo "FAILED: $what" >&2
		cat "$work/output" >&2
		exit 1
	}
	echo "ok: $what"
}

check "it runs as nobody" '^nobody$' run id -un
# shellcheck disable=SC2046 # the entry point and its default arguments are separate words
check "it starts as the function" 'cpu: 500m' run $(configured Entrypoint) $(configured Cmd) <<LIST
apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- {apiVersion: v1, kind: ResourceQuota, metadata: {name: a}, spec: {hard: {cpu: 0.5}}}
LIST
check "it runs another command" 'vendorize image-test' run vendorize version
check "it has CA certificates" 'BEGIN CERTIFICATE' run cat /etc/ssl/certs/ca-certificates.crt
check "its binary is static" 'not a dynamic executable' run sh -c 'ldd /usr/local/bin/vendorize 2>&1 || true'
check "it fetches from git" 'kind: Namespace' run sh -c '
	git init --quiet /tmp/vendor && cd /tmp/vendor && cat >a.yaml && git add . &&
	git -c user.name=test -c user.email=test@example.com commit --quiet --message test &&
	vendorize fetch git::file:///tmp/vendor' <examples/operator/operator.yaml
