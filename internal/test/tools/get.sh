#!/bin/sh
# Puts one set of programs into the cache. tools.mk calls it.
#
#   get.sh CACHE conda PACKAGE-VERSION   install conda-forge's build
#   get.sh CACHE go MODULE-CHECKSUM      build the tools of MODULE/go.mod
set -eu
route=$2 name=${3%-*} version=${3##*-} dir=$1/$2/$3

install_package() {
	echo "Installing $name $version from conda-forge into $dir (once; under a minute)"
	"${MICROMAMBA:?is needed for this program; install micromamba}" create --quiet --yes \
		--prefix "$dir" --override-channels --channel conda-forge "$name=$version" >/dev/null
}

build_module() {
	cd "$(dirname "$0")/$name"
	minutes=2 tags='' ldflags='-s -w'
	case $name in
	jsonnet | etcd | sample-operator) minutes=1 ;;
	prometheus | otelcol) tags=remove_all_sd ;; # HTTP and file discovery stay
	kubernetes)
		minutes=10
		ldflags="$ldflags -X k8s.io/component-base/version.gitVersion=$(go list -m -f '{{.Version}}' k8s.io/kubernetes)"
		;;
	esac
	echo "Building $name from Go modules into $dir (once; about $minutes min on two cores)"
	CGO_ENABLED=0 go build -tags "$tags" -ldflags "$ldflags" -o "$dir/bin/" tool
	# Go names a program after its package.
	[ "$name" != etcd ] || mv "$dir/bin/server" "$dir/bin/etcd"
}

# Another checkout may be getting the same set.
mkdir -p "$1/$route"
exec 9>"$dir.lock"
if command -v flock >/dev/null; then flock 9; fi
[ ! -e "$dir/.done" ] || exit 0

rm -rf "$dir"
case $route in
conda) install_package ;;
go) build_module ;;
esac
touch "$dir/.done"
