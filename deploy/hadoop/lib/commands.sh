# Hadoop's own commands. Maven has their classes, but not the shell scripts
# that pick one.

run_command() {
	local class first=()
	case "$1 ${2-}" in
	"hdfs dfs" | "hadoop fs") class=fs.FsShell ;;
	"hdfs dfsadmin") class=hdfs.tools.DFSAdmin ;;
	"hdfs fsck") class=hdfs.tools.DFSck ;;
	"hdfs getconf") class=hdfs.tools.GetConf ;;
	"hdfs haadmin") class=hdfs.tools.DFSHAAdmin ;;
	"hdfs storagepolicies") class=hdfs.tools.StoragePolicyAdmin ;;
	"mapred job") class=mapred.JobClient ;;
	"mapred streaming") class=util.RunJar first=("$dir"/jars/hadoop-streaming-*.jar) ;;
	"mapred examples") class=util.RunJar first=("$dir"/jars/hadoop-mapreduce-examples-*.jar) ;;
	"yarn application" | "yarn app") class=yarn.client.cli.ApplicationCLI first=(application) ;;
	"yarn node") class=yarn.client.cli.NodeCLI ;;
	"hadoop jar" | "yarn jar") class=util.RunJar ;;
	"hadoop version" | "hdfs version" | "mapred version" | "yarn version") class=util.VersionInfo ;;
	"hadoop classpath" | "hdfs classpath") echo "$dir/conf:$dir/jars/*" && return ;;
	*) fail "\"$1${2+ $2}\" is not a command here. These are:" \
		"  hdfs dfs|dfsadmin|fsck|getconf|haadmin|storagepolicies" \
		"  mapred streaming|job|examples" \
		"  yarn application|node|jar" \
		"  hadoop fs|jar|classpath|version" ;;
	esac
	case "$1 $2" in
	mapred\ [jse]* | yarn\ [anj]*) has yarn || fail "This cluster has no YARN. Run \"$0 up --yarn\"." ;;
	esac

	! has kerberos || export KRB5PRINCIPAL=hyrax@HYRAX.TEST KRB5KEYTAB=$dir/data/hyrax.keytab

	# A command is over before the optimizing compiler would pay for itself.
	java_options -Xmx512m -XX:+UseSerialGC -XX:TieredStopAtLevel=1
	exec "$java" "${jvm[@]}" "org.apache.hadoop.$class" ${first[@]+"${first[@]}"} "${@:3}"
}

# java_options sets jvm to its arguments and the options that every JVM takes.
java_options() {
	jvm=(
		"$@" -cp "$dir/conf:$dir/jars/*"
		-Djava.net.preferIPv4Stack=true --add-opens=java.base/java.lang=ALL-UNNAMED
		# The JVM's own warnings would otherwise go to standard output.
		-Xlog:disable -Xlog:all=warning:stderr -XX:-UsePerfData
	)
	[[ -z ${HYRAX_CLUSTER_BRIEF-} ]] ||
		jvm+=(-XX:TieredStopAtLevel=1 -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote)
	! has kerberos || jvm+=("-Djava.security.krb5.conf=$dir/data/krb5.conf")
}
