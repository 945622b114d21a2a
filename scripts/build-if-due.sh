# shellcheck shell=bash
# What the project's launchers share.

java_command() {
  echo "${JAVA_HOME:+$JAVA_HOME/bin/}java"
}

# build_if_due HOME MODULE [ARGUMENT...]: builds the jar and the module, unless they are newer than
# every source. If the launcher's arguments ask for Spark, it builds Spark's jar too.
build_if_due() {
  local home=$1 module=$2 product due=false engines=Hive modules=bundle,$2 profiles=
  local stamp=$home/$module/target/built words=" ${*:3} "
  local products=(bundle/target/hive-merge.jar "$module/target/hive-merge-${module##*/}.jar"
    cli/runtimes/hive4/target/classpath.txt)
  if [[ $words == *" --spark "* || $words == *" --iceberg "* || ${3:-} == spark ]]; then
    engines="Hive and Spark"
    modules+=,spark,cli/runtimes/spark3
    stamp+=-with-spark
    products+=(spark/target/hive-merge-spark.jar cli/runtimes/spark3/target/classpath.txt)
  fi
  if [[ $words == *" --iceberg "* || ${3:-} == spark ]]; then
    profiles=-Pspark
    products+=(cli/runtimes/spark3/target/iceberg.jar)
  fi
  # One of Spark's benchmarks runs on Spark 4.
  if [[ ${3:-} == spark ]]; then
    modules+=,cli/runtimes/spark4
    products+=(cli/runtimes/spark4/target/classpath.txt)
  fi
  for product in "${products[@]}"; do
    [[ -f $home/$product ]] || due=true
    # Another build may have listed the jars of another release.
    [[ $product == *.txt && $home/$product -nt $stamp ]] && due=true
  done
  if ! $due && [[ -f $stamp && -z $(find "$home" -name target -prune -o -type f -newer "$stamp" \
    \( -name pom.xml -o -path '*/src/main/*' \) -print -quit) ]]; then
    return
  fi

  if ! command -v mvn >/dev/null; then
    echo "Building Hive Merge needs Maven and JDK 17, and mvn is not on the PATH." >&2
    return 1
  fi
  echo "Building Hive Merge. The first time, Maven also downloads $engines, which takes a few minutes." >&2
  local log
  if ! log=$(cd "$home" && mvn -B -q -Dmaven.test.skip ${profiles:+"$profiles"} -pl "$modules" -am package 2>&1); then
    echo "$log" >&2
    return 1
  fi
  touch "$stamp"
}
