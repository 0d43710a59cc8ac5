# The commands that start, stop and disturb a cluster.

up() {
	local option node
	options=
	for option; do
		case $option in
		--yarn | --ha | --kerberos) options+=" ${option#--}" ;;
		*) usage >&2 && exit 2 ;;
		esac
	done
	if has yarn && has kerberos; then
		fail "--yarn and --kerberos do not go together: secure YARN needs Hadoop's native library."
	fi
	check_dir
	java_home >/dev/null
	fetch
	down
	for node in $(nodes); do check_ports "$node"; done

	# A start that fails or is interrupted leaves nothing running.
	trap down EXIT
	configure
	! has kerberos || start_node kdc
	! has yarn || build_agent
	format
	for node in $(nodes); do running "$node" || launch_node "$node"; done
	for node in $(nodes); do await_node "$node"; done
	trap - EXIT
	echo "Hadoop is up at hdfs://127.0.0.1:$port. Its logs are in $dir/logs."
}

# down keeps the logs, for finding out what went wrong.
down() {
	local file
	[[ -f $dir/hyrax-cluster ]] || return 0
	command -v ps >/dev/null || fail "ps is not on PATH. Install procps."
	for file in "$dir"/pids/*; do end "${file##*/}"; done
	end_containers
	rm -rf "${dir:?}"/{data,pids}
}

status() {
	local node leader note result=0
	leader=$(active) || true
	for node in $(nodes); do
		note=$(state "$node")
		[[ $note == running ]] || result=1
		[[ $node != "$leader" ]] || note+=", active"
		printf '%-16s %-16s pid %-8s ports %s\n' "$node" "$note" "$(pid_of "$node" || echo -)" "$(ports "$node" | xargs)"
	done
	return $result
}

kill_node() {
	[[ $1 != kdc ]] || fail "The KDC would lose its keys. Pause it instead."
	running "$1" || fail "$1 is not running."
	end "$1"
	[[ $1 != nodemanager ]] || end_containers
}

start_node() {
	case $(state "$1") in
	paused) resume_node "$1" ;;
	stopped)
		check_ports "$1"
		launch_node "$1"
		await_node "$1"
		;;
	esac
}

pause_node() {
	signal STOP "$1"
}

resume_node() {
	signal CONT "$1"
	await_node "$1"
}

# failover hands over from the active NameNode, or takes over from a killed one.
failover() {
	local node old new=
	has ha || fail "This cluster has one NameNode. Run \"$0 up --ha\"."
	! namenode_paused || fail "A NameNode is paused, and could wake up active. Kill it or resume it first."
	old=$(active) || true
	for node in $(namenodes); do
		[[ $node == "$old" ]] || ! running "$node" || new=$node
	done
	[[ -n $new ]] || fail "No standby NameNode is running."
	[[ -z $old ]] || (run_command hdfs haadmin -transitionToStandby "$old")
	activate "$new"
}
