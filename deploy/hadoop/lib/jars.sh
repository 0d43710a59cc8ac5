# Finds Java, and downloads Hadoop's jars once for all of a user's clusters.

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
jars=$cache/hadoop-$(cksum <"$here/pom.xml" | cut -d ' ' -f 1)

# java_home prints the directory of a Java that is new enough.
java_home() {
	local settings version
	settings=$("$java" -XshowSettings:properties -version 2>&1) ||
		fail "Hadoop needs Java 17 or later, and \"$java\" does not run. Install it, or set JAVA_HOME."
	version=$(sed -n 's/^ *java.specification.version = //p' <<<"$settings")
	((${version%%.*} >= 17)) || fail "Hadoop needs Java 17 or later, and \"$java\" is $version."
	sed -n 's/^ *java.home = //p' <<<"$settings"
}

fetched() {
	[[ -d $jars/lib ]]
}

fetch() (
	fetched && exit
	java_home >/dev/null
	command -v mvn >/dev/null || fail "Maven downloads Hadoop, and mvn is not on PATH. Install it."
	echo "Downloading Hadoop with Maven. This happens once." >&2
	mkdir -p "$jars"
	partial=$(mktemp -d "$jars/partial.XXXXXX")
	trap 'rm -rf "$partial"' EXIT

	# Two Mavens that share a local repository can spoil each other's downloads.
	mvn --batch-mode --quiet --strict-checksums --file "$here/pom.xml" dependency:copy-dependencies \
		-Dmaven.repo.local="$partial/repository" -DincludeScope=runtime -DoutputDirectory="$partial/lib" \
		>"$partial/log" 2>&1 </dev/null || fail "Maven could not download Hadoop:" "$(head -n 20 "$partial/log")"

	# The rename is atomic, and fails if another run has finished first.
	mv "$partial/lib" "$jars/" 2>/dev/null || fetched
)

# build_agent compiles Loopback.java. Javassist is among Hadoop's jars.
build_agent() {
	local tools work=$dir/data/agent
	tools=$(java_home)/bin
	[[ -x $tools/javac ]] || fail "--yarn needs a JDK, and $tools has no javac. Install one, or set JAVA_HOME."
	"$tools/javac" -proc:none -cp "$(echo "$dir"/jars/javassist-*.jar)" -d "$work" "$here/lib/Loopback.java"
	printf 'Premain-Class: Loopback\nCan-Redefine-Classes: true\n' >"$work/manifest"
	"$tools/jar" --create --file "$dir/data/loopback.jar" --manifest "$work/manifest" -C "$work" Loopback.class
}
