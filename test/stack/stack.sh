#!/bin/bash
# The test stack's namespaces, and the Kubernetes node inside them. See docs/testing.md.
#
#   stack.sh tools          install the conda-forge programs into STACK_TOOLS
#   stack.sh up | down      start a stack that stays, or end it
#   stack.sh run CMD...     run CMD inside the stack; one that was not up lasts only as long as CMD
#
# STACK_DIR holds a stack's state and logs. Each checkout has its own, so stacks can run side by side.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
STACK_TOOLS=${STACK_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/bidproof/stack/tools}
STACK_DIR=${STACK_DIR:-$(cd "$here/../.." && pwd)/build/stack}
node=$STACK_DIR/node

fail() { echo "stack: $*" >&2; exit 1; }

tools() {
	mkdir -p "$(dirname "$STACK_TOOLS")"
	exec 9>"$STACK_TOOLS.lock" && flock 9
	if ! cmp -s "$here/servers/conda.txt" "$STACK_TOOLS/conda.txt"; then
		command -v micromamba >/dev/null ||
			fail "micromamba is not on PATH; get it from a mamba-org/micromamba-releases release, or from conda-forge's micromamba package"
		rm -rf "$STACK_TOOLS"
		micromamba create -q -y -p "$STACK_TOOLS" --override-channels -c conda-forge -f "$here/servers/conda.txt" >&2
		cp "$here/servers/conda.txt" "$STACK_TOOLS"
	fi
	exec 9>&-
}

# Prints the id of the stack's first process. A stale file may name a stranger, hence the look at its folder.
first_process() {
	local pid
	pid=$(cat "$node/pid" 2>/dev/null) && [ "/proc/$pid/cwd" -ef "$node" ] && echo "$pid"
}

# The pods' cgroups. Under cgroup v1 they nest in the caller's, and keep its limits. Version 2 lets
# no cgroup with processes have children that are limited, so there they go at the top.
cgroup_dirs() {
	if [ -e /sys/fs/cgroup/cgroup.controllers ]; then
		echo "/sys/fs/cgroup/$1"
	else
		awk -F: -v name="$1" '$2 != "" { sub("name=", "", $2); print "/sys/fs/cgroup/" $2 $3 "/" name }' /proc/self/cgroup
	fi
}

# up [WRAPPER...]
up() {
	[ "$(id -u)" = 0 ] || fail "the stack runs a kubelet, so it needs root"
	for dir in "$here" "$STACK_DIR" "$STACK_TOOLS"; do
		case $dir in /run/* | /var/lib/* | /var/log/*) fail "the node mounts over the top of $dir; move it out of /run, /var/lib and /var/log" ;; esac
	done
	tools
	"$here/../../scripts/need" bubblewrap containerd containernetworking-plugins iproute2 procps runc util-linux
	down
	rm -rf "$node" && mkdir -p "$node"
	local cgroup=bidproof-test-$$
	cgroup_dirs $cgroup >"$node/cgroups"
	xargs mkdir <"$node/cgroups"
	(
		cd "$node"
		[ ! -e /sys/fs/cgroup/cgroup.controllers ] || echo 0 >"/sys/fs/cgroup/$cgroup/cgroup.procs"
		exec env -i PATH="$STACK_TOOLS/bin:/usr/sbin:/usr/bin:/sbin:/bin" "$@" \
			unshare --net --mount --pid --ipc --uts --cgroup --fork --mount-proc --kill-child "$here/servers/node.sh" $cgroup
	) </dev/null >"$node/node.log" 2>&1 &
	local parent=$!
	until [ -e "$node/ready" ]; do
		[ -s "$node/pid" ] || pgrep -P $parent -f servers/node.sh >"$node/pid" || true
		kill -0 $parent 2>/dev/null || { cat "$node/node.log" >&2; down; fail "the node did not start; its logs are in $node"; }
		sleep 0.2
	done
}

# The kernel ends every process of a pid namespace with its first, and the mounts and the network go with them.
down() {
	local pid
	if pid=$(first_process); then
		kill -KILL "$pid"
		while first_process >/dev/null; do sleep 0.1; done
	fi
	[ -e "$node/cgroups" ] || return 0
	for _ in $(seq 100); do
		local left=
		while read -r dir; do
			[ ! -d "$dir" ] || find "$dir" -depth -type d -delete 2>/dev/null || left=$dir
		done <"$node/cgroups"
		[ -n "$left" ] || { rm -f "$node/cgroups" "$node/pid" "$node/ready"; return 0; }
		sleep 0.1
	done
	fail "could not remove $left"
}

# Nothing of the caller's environment goes in, so no ambient profile or kubeconfig can.
run() {
	if ! first_process >/dev/null; then
		trap down EXIT
		trap 'exit 130' INT TERM
		up setpriv --pdeathsig KILL
	fi
	nsenter --target "$(first_process)" --net --mount --pid --ipc --uts \
		env -i -C "$PWD" PATH="$STACK_TOOLS/bin:/usr/sbin:/usr/bin:/sbin:/bin" HOME="$STACK_DIR/run" STACK_DIR="$STACK_DIR" \
		STACK_MOTO="$here/servers/moto_server.py" AWS_EC2_METADATA_DISABLED=true "$@"
}

case ${1:-} in
tools) tools ;;
up) first_process >/dev/null || up setsid ;;
down) down ;;
run) shift && run "$@" ;;
*) fail "usage: stack.sh tools | up | down | run CMD..." ;;
esac
