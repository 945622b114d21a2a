# shellcheck shell=bash
# What the project's launchers share.

java_command() {
  echo "${JAVA_HOME:+$JAVA_HOME/bin/}java"
}

# build_if_due HOME MODULE: builds the jar and the module, unless they are newer than every source.
build_if_due() {
  local home=$1 module=$2 product due=false
  for product in bundle/target/hive-merge.jar "$module/target/hive-merge-${module##*/}.jar"; do
    [[ -f $home/$product ]] || due=true
  done
  [[ -f $home/testing/runtimes/hive4/target/classpath.txt ]] || due=true
  local stamp=$home/$module/target/built
  if ! $due && [[ -f $stamp && -z $(find "$home" -name target -prune -o -type f -newer "$stamp" \
    \( -name pom.xml -o -path '*/src/main/*' \) -print -quit) ]]; then
    return
  fi

  if ! command -v mvn >/dev/null; then
    echo "Building Hive Merge needs Maven and JDK 17, and mvn is not on the PATH." >&2
    return 1
  fi
  echo "Building Hive Merge. The first time, Maven also downloads Hive, which takes a few minutes." >&2
  local log
  if ! log=$(cd "$home" && mvn -B -q -Dmaven.test.skip -pl "bundle,$module" -am package 2>&1); then
    echo "$log" >&2
    return 1
  fi
  touch "$stamp"
}
