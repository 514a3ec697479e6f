#!/bin/sh
# Installs from the archive and the package in dist/, and from a clone that is then deleted.
# From each, the demo must run and verify in another folder, as an ordinary user.
set -eu
arch=$(go env GOARCH)
top=$(mktemp -d)
trap 'rm -rf "$top"' EXIT
chmod 755 "$top"

mkdir "$top/archive"
tar -xzf dist/bidproof-*-linux-"$arch".tar.gz -C "$top/archive" --strip-components=1
dpkg-deb --extract dist/bidproof_*_"$arch".deb "$top/package"
dpkg-deb --field dist/bidproof_*_"$arch".deb Depends | grep -q 'bubblewrap.*coinor-cbc'
dpkg-deb --field dist/bidproof_*_"$arch".deb Recommends | grep -q tesseract-ocr
git clone --quiet "file://$PWD" "$top/checkout"
make -C "$top/checkout" install PREFIX="$top/clone"
rm -rf "$top/checkout"

as_user=
[ "$(id -u)" != 0 ] || as_user="setpriv --reuid=65534 --regid=65534 --clear-groups"
for prefix in archive package/usr clone; do
	home=$(mktemp -d -p "$top")
	chmod 777 "$home"
	(cd "$home" && $as_user env -i HOME="$home" PATH="$top/$prefix/bin:/usr/bin:/bin" \
		sh -ec 'bidproof demo; bidproof verify --replay bidproof-runs/runs/default/*')
	test -s "$top/$prefix/share/bash-completion/completions/bidproof"
	echo "ok: installed as $prefix"
done

make --no-print-directory uninstall PREFIX="$top/clone"
[ -z "$(find "$top/clone" -type f)" ]
