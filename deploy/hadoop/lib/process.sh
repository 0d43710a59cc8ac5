# Starts, finds and ends the processes of a cluster.

patience=180 # seconds that a busy machine may take to start a node

# launch NODE CLASS ARGS... starts a daemon that outlives this script.
launch() (
	log=$dir/logs/$1.log
	[[ ! -f $log ]] || cat "$log" >>"$dir/logs/$1.earlier.log"
	: >"$log"
	cd "$dir/data"
	JAVA_HOME=$(java_home)
	export JAVA_HOME HADOOP_CONF_DIR=$dir/conf
	unset HADOOP_USER_NAME
	java_options "-Dhyrax.node=$dir/$1" -Xmx512m -XX:+UseSerialGC -Djava.io.tmpdir="$dir/data"
	[[ $1 != nodemanager ]] || jvm+=("-javaagent:$dir/data/loopback.jar")

	set -m # a process group of its own keeps the caller's signals from it
	nohup "$java" "${jvm[@]}" "org.apache.hadoop.$2" "${@:3}" >>"$log" 2>&1 </dev/null &
	echo $! >"$dir/pids/$1"
	until running "$1" || ! kill -0 $! 2>/dev/null; do sleep 0.05; done
)

# pid_in FILE TEXT prints the process id in a file, if that process still has
# the text in its command line: the system gives ids out again.
pid_in() {
	local pid
	pid=$(cat "$1" 2>/dev/null) && [[ -n $pid && $(ps -ww -o args= -p "$pid") == *"$2"* ]] && echo "$pid"
}

pid_of() {
	pid_in "$dir/pids/$1" "-Dhyrax.node=$dir/$1 "
}

running() {
	pid_of "$1" >/dev/null
}

# state prints running, paused or stopped.
state() {
	local pid
	if ! pid=$(pid_of "$1"); then
		echo stopped
	elif [[ $(ps -o stat= -p "$pid") == *T* ]]; then
		echo paused
	else
		echo running
	fi
}

signal() {
	local pid
	pid=$(pid_of "$2") || fail "$2 is not running."
	kill "-$1" "$pid"
}

# end kills a node, and returns once it has let go of its ports and locks.
end() {
	local pid
	pid=$(pid_of "$1") || return 0
	kill -KILL "$pid" 2>/dev/null || true
	# An orphan may stay a zombie, whose state has an l while threads remain.
	while [[ $(ps -o stat= -p "$pid") =~ ^[^Z]|l ]]; do sleep 0.05; done
}

# end_containers kills what a NodeManager started, each in its own process group.
end_containers() {
	local file pid
	for file in "$dir"/data/nm-local-dir/nmPrivate/*/*/*.pid; do
		pid=$(pid_in "$file" "$dir/") || continue
		kill -KILL -- "-$pid" 2>/dev/null || true
	done
}

listening() {
	(: <>"/dev/tcp/127.0.0.1/$1") 2>/dev/null
}

check_ports() {
	local taken
	for taken in $(ports "$1"); do
		! listening "$taken" ||
			fail "Port $taken, which $1 needs, is taken. Free it, or set HYRAX_CLUSTER_PORT to the first of 30 free ports."
	done
}

# await NODE CONDITION... waits for a condition for as long as the node lives.
await() {
	local deadline=$((SECONDS + patience))
	until "${@:2}"; do
		running "$1" || blame "$1" "stopped"
		((SECONDS < deadline)) || blame "$1" "is not ready after $patience seconds"
		sleep 0.2
	done
}

logged() {
	grep -q "$2" "$dir/logs/$1.log"
}

# blame NODE WHAT fails with the cause that the node's log gives.
blame() {
	local log=$dir/logs/$1.log cause
	cause=$(grep -E ' (ERROR|FATAL) |^Caused by|^[A-Za-z0-9. "]*(Exception|Error)' "$log") || cause=$(cat "$log")
	fail "$1 $2. From $log:" "$(tail -n 6 <<<"$cause" | cut -c 1-400)"
}
