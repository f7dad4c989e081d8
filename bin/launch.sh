# Sourced by the launchers, which set name, module, tuning, training and self. Stdout belongs to the program.
#
#   JAVA_HOME         the Java to use; else the one on the PATH
#   SLUICE_JAVA_OPTS  more options for it, such as -Xmx256m

fail() {
  echo "$name: $1" >&2
  exit 1
}

home=$(CDPATH='' cd -P -- "${self%/*}/.." && pwd) || exit 1

if [ -n "${JAVA_HOME:-}" ]; then
  java=$JAVA_HOME/bin/java
  [ -x "$java" ] || fail "JAVA_HOME is $JAVA_HOME, which has no bin/java. Point it at Java 17 or later."
else
  java=$(command -v java) || fail "Java is not on the PATH. Install Java 17 or later, or set JAVA_HOME."
fi

check_java() {
  version=$("$java" -version 2>&1 | sed -n 's/.* version "\(1\.\)\{0,1\}\([0-9]*\).*/\2/p')
  [ "${version:-0}" -ge 17 ] || fail "$java is ${version:+Java $version, }not Java 17 or later. Install that, or set JAVA_HOME."
}

build() {
  check_java
  command -v mvn >/dev/null || fail "$jar is not built, and Maven is not on the PATH. Install Maven 3.8 or later."
  [ -w "$home" ] || fail "$jar is not built, and $home is read-only. Run 'mvn package -DskipTests' in a copy."
  echo "$name: building once, which takes about a minute..." >&2
  mkdir -p "$home/target"
  log=$home/target/$name-build.log
  # Clients start several servers at once, and two builds in one folder would spoil each other.
  (
    if command -v flock >/dev/null; then flock 9; fi
    [ -f "$jar" ] || mvn -B -f "$home/pom.xml" -P '!lint' -Dquick -DskipTests -pl "$module" -am package >"$log" 2>&1
  ) </dev/null 9>"$home/target/build.lock" || fail "the build failed. $log says why."
}

# An unpacked archive has its jars at the top; a checkout has them where Maven puts them.
jar=$home/$name.jar
[ -f "$jar" ] || jar=$home/$module/target/$name.jar
[ -f "$jar" ] || build

# With no locale, as under many MCP clients, Java would garble arguments, paths and variables beyond ASCII.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac

# The JVM's own messages go to stdout unless told otherwise.
options="-Xlog:disable -Xlog:all=warning,cds*=off:stderr -XX:+DisplayVMOutputToStderr -Dfile.encoding=UTF-8"
options="$options $tuning"

# A class-data archive makes the start several times faster. It is made in the background, for the next start, and
# is named after the files that it was made from, so a new Java or a new build gets a new one.
cache=${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/sluice$home
stamp=$(ls -lLin "$java" "$jar" "${jar%/*}"/lib/*.jar 2>/dev/null | cksum)
archive=$cache/$name-${stamp%% *}.jsa

make_archive() {
  find "$cache" -name "$name-[0-9]*" -mmin +5 -exec rm -rf {} +
  mkdir "$archive.work" || return
  # From a list of classes, since an archive made at exit leaves out old class files such as picocli's.
  # shellcheck disable=SC2086
  TMPDIR=$archive.work nice "$java" $options -Djava.io.tmpdir="$archive.work" -XX:TieredStopAtLevel=1 \
    -XX:DumpLoadedClassList="$archive.work/classes" -cp "$jar" "$training" &&
    nice "$java" -Xshare:dump -XX:SharedClassListFile="$archive.work/classes" \
      -XX:SharedArchiveFile="$archive.work/new" -cp "$jar" &&
    mv "$archive.work/new" "$archive" && rm -r "$archive.work"
}

if [ -z "$training" ]; then
  check_java
  set -- -jar "$jar" "$@"
elif [ -f "$archive" ] && [ ! "$jar" -nt "$archive" ]; then
  set -- "-XX:SharedArchiveFile=$archive" -jar "$jar" "$@"
else
  check_java
  (umask 077 && mkdir -p "$cache" && make_archive &) </dev/null >/dev/null 2>&1
  set -- -jar "$jar" "$@"
fi

set -f
# shellcheck disable=SC2086
exec "$java" $options ${SLUICE_JAVA_OPTS:-} "-Dsluice.launcher=$home/bin/$name" "$@"
