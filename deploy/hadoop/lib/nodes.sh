# What each kind of node runs, and how to tell that it is serving.

datanodes="datanode1 datanode2"

namenodes() {
	echo namenode1
	! has ha || echo namenode2
}

nodes() {
	! has kerberos || echo kdc
	namenodes
	echo "$datanodes"
	! has yarn || echo resourcemanager nodemanager
}

# node_named prints the node that a user means, or fails.
node_named() {
	local node
	for node in $(nodes); do
		[[ $node != "${1/%namenode/namenode1}" ]] || { echo "$node" && return; }
	done
	fail "This cluster has no \"$1\". It has: $(nodes | xargs)."
}

launch_node() {
	case $1 in
	kdc) launch "$1" minikdc.MiniKdc "$dir/data" "$dir/conf/kdc.properties" "$dir/data/hyrax.keytab" hyrax hyrax/localhost ;;
	namenode?) launch_namenode "$1" ;;
	datanode?)
		launch "$1" hdfs.server.datanode.DataNode \
			-D "dfs.datanode.data.dir=file://$dir/data/$1" \
			-D "dfs.datanode.address=127.0.0.1:$(ports "$1.data")" \
			-D "dfs.datanode.ipc.address=127.0.0.1:$(ports "$1.rpc")" \
			-D "dfs.datanode.http.address=127.0.0.1:$(ports "$1.http")"
		;;
	resourcemanager) launch "$1" yarn.server.resourcemanager.ResourceManager ;;
	nodemanager) launch "$1" yarn.server.nodemanager.NodeManager ;;
	esac
}

launch_namenode() {
	local settings=(-D "dfs.namenode.name.dir=file://$dir/data/$1")
	! has ha || settings+=(-D "dfs.ha.namenode.id=$1")
	launch "$1" hdfs.server.namenode.NameNode "${settings[@]}" "${@:2}"
}

# format makes an empty file system. A standby starts from a copy of it.
format() {
	launch_namenode namenode1 -format -nonInteractive
	while running namenode1; do sleep 0.1; done
	logged namenode1 'Image file .* saved' || blame namenode1 "could not format its directory"
	! has ha || cp -R "$dir/data/namenode1" "$dir/data/namenode2"
}

await_node() {
	local peer
	case $1 in
	namenode?)
		await "$1" logged "$1" 'Starting services required for'
		for peer in $datanodes; do
			[[ $(state "$peer") == running ]] || continue
			await "$peer" has_reported "$peer" "$1"
			await "$1" out_of_safe_mode "$1"
		done
		! has ha || active >/dev/null || namenode_paused || activate "$1"
		;;
	datanode?)
		await "$1" logged "$1" 'starting to offer service'
		for peer in $(namenodes); do
			[[ $(state "$peer") == running ]] || continue
			await "$1" logged "$1" "Successfully sent block report.*:$(ports "$peer.rpc")"
			await "$1" has_reported "$1" "$peer"
			await "$peer" out_of_safe_mode "$peer"
		done
		;;
	kdc) await "$1" logged "$1" 'created keytab' ;;
	resourcemanager) await "$1" logged "$1" 'Transitioned to active state' ;;
	nodemanager) await "$1" logged "$1" 'Registered with ResourceManager' ;;
	esac
}

# has_reported DATANODE NAMENODE succeeds once one has told the other its blocks,
# and has not been given up for dead since.
has_reported() {
	running "$2" || blame "$2" stopped
	[[ $(grep -E "(processReport.* node DatanodeRegistration.|lost heartbeat from )127.0.0.1:$(ports "$1.data")," \
		"$dir/logs/$2.log" | tail -n 1) == *processReport* ]]
}

out_of_safe_mode() {
	[[ $(attribute "$1" NameNodeInfo::Safemode) == *'"Safemode" : ""'* ]]
}

# attribute prints a NameNode's JMX answer, which is quicker than starting a JVM.
attribute() (
	exec 3<>"/dev/tcp/127.0.0.1/$(ports "$1.http")" &&
		printf 'GET /jmx?get=Hadoop:service=NameNode,name=%s HTTP/1.0\r\n\r\n' "$2" >&3 &&
		cat <&3
) 2>/dev/null

# active prints the NameNode that is active, if one is.
active() {
	local node
	for node in $(namenodes); do
		[[ $(state "$node") == running && $(attribute "$node" NameNodeStatus::State) == *'"active"'* ]] &&
			echo "$node" && return
	done
	return 1
}

# A paused NameNode may wake up active, so no other can be made so meanwhile.
namenode_paused() {
	[[ $(state namenode1) == paused || $(state namenode2) == paused ]]
}

activate() {
	(run_command hdfs haadmin -transitionToActive --forceactive "$1") || fail "$1 did not become active."
}
