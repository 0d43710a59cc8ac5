# Lays out a cluster's directory, and fills in the files of conf/.

# Each port's distance from the first is its place in this list.
listeners=(
	namenode1.rpc namenode1.http namenode2.rpc namenode2.http
	datanode1.data datanode1.rpc datanode1.http
	datanode2.data datanode2.rpc datanode2.http
	resourcemanager.rpc resourcemanager.scheduler resourcemanager.tracker
	resourcemanager.admin resourcemanager.http
	nodemanager.rpc nodemanager.localizer nodemanager.shuffle nodemanager.http
	kdc.tcp
)

# ports prints the ports of a node, or the one port of a listener.
ports() {
	local i
	for i in "${!listeners[@]}"; do
		[[ ${listeners[i]}. != "$1".* ]] || echo $((port + i))
	done
}

# has reports whether the cluster was started with an option, such as yarn.
has() {
	[[ " $options " == *" $1 "* ]]
}

# load reads the port and the options that the cluster was started with.
load() {
	[[ -f $dir/hyrax-cluster && -d $dir/data ]] || fail "No cluster is up in $dir. Run \"$0 up\"."
	read -r port options <"$dir/hyrax-cluster"
}

# check_dir refuses a directory that Hadoop cannot use, or that is not ours to empty.
check_dir() {
	[[ $dir =~ ^[[:alnum:]/._+-]+$ ]] ||
		fail "Hadoop cannot work in \"$dir\". Set HYRAX_CLUSTER_DIR to a path of letters, digits and / . _ + -"
	[[ ! -e $dir || -f $dir/hyrax-cluster || -z $(ls -A "$dir") ]] ||
		fail "$dir holds files that are not a cluster's. Set HYRAX_CLUSTER_DIR to an empty directory."
}

configure() {
	local file program
	rm -rf "${dir:?}"/{bin,conf,data,jars,logs,pids}
	mkdir -p "$dir"/{bin,conf,data,logs,pids}
	echo "$port $options" >"$dir/hyrax-cluster"
	ln -s "$jars/lib" "$dir/jars"
	cp "$here"/conf/{log4j.properties,topology} "$dir/conf"
	for file in "$here"/conf/*.xml; do
		merge "${file##*/}" | fill_in >"$dir/conf/${file##*/}"
	done
	! has kerberos || fill_in <"$here/conf/kerberos/kdc.properties" >"$dir/conf/kdc.properties"
	for program in hadoop hdfs mapred yarn; do
		printf '#!/usr/bin/env bash\nHYRAX_CLUSTER_DIR=%q exec %q %s "$@"\n' \
			"$dir" "$here/cluster" "$program" >"$dir/bin/$program"
		chmod +x "$dir/bin/$program"
	done
}

# merge prints a file of conf/ with what the options add to it. Of two
# properties with one name, the later counts.
merge() {
	local option
	sed '$d' "$here/conf/$1"
	for option in $options; do
		[[ ! -f $here/conf/$option/$1 ]] || sed '1d; /configuration>$/d' "$here/conf/$option/$1"
	done
	echo '</configuration>'
}

fill_in() {
	local i script="s|@dir@|$dir|g"
	for i in "${!listeners[@]}"; do
		script+="; s|@${listeners[i]}@|$((port + i))|g"
	done
	sed "$script"
}

print_env() {
	echo "export HADOOP_CONF_DIR=$dir/conf"
	echo "export PATH=$dir/bin:\"\$PATH\""
	has kerberos || return 0
	echo "export KRB5_CONFIG=$dir/data/krb5.conf"
	echo "export KRB5_CLIENT_KTNAME=$dir/data/hyrax.keytab"
}
