# shellcheck shell=bash
# The steps that .ci/run and .ci/full are made of. They run in the project's root.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/hive-merge
export JAVA8_HOME=${JAVA8_HOME:-$tools/jdk8}
export JAVA21_HOME=${JAVA21_HOME:-$tools/jdk21}
export TRINO_HOME=${TRINO_HOME:-$tools/trino/opt/trino-server}
export PYSPARK_PREFIX=${PYSPARK_PREFIX:-$tools/pyspark}
export PYSPARK4_PREFIX=${PYSPARK4_PREFIX:-$tools/pyspark4}
export AIRFLOW_PREFIX=${AIRFLOW_PREFIX:-$tools/airflow}
export SEAWEEDFS=${SEAWEEDFS:-$tools/seaweedfs/bin/weed}
all_profiles=hive3,oozie,engines,cluster,lake,peers

announce() {
  printf '\n== %s (at %d s)\n' "$1" "$SECONDS"
}

maven() {
  mvn --batch-mode --no-transfer-progress "$@"
}

need_packages() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  if ! dpkg --status "$@" >/dev/null 2>&1; then
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"
  fi
}

# need_conda PREFIX FILE PACKAGE...: installs the packages in the prefix, unless it has the file.
need_conda() {
  if [[ ! -e $1/$2 ]]; then
    micromamba create --yes --quiet --prefix "$1" --channel conda-forge "${@:3}"
  fi
}

# need_jdk VERSION FOLDER
need_jdk() {
  need_conda "$2" bin/java "openjdk=$1"
}

need_pyspark() {
  need_conda "$PYSPARK_PREFIX" bin/python pyspark=3.5 python=3.11
}

# verify_module MODULE PROFILES [TAG [OPTION...]]: runs a module's tests, or those with the tag.
# It leaves out the unit tests, which the suite hive4 runs.
verify_module() {
  maven verify --projects "testing/$1" --also-make --activate-profiles "$2" ${3:+"-Dgroups=$3"} \
    -DexcludedGroups= -Dtest=none -Dsurefire.failIfNoSpecifiedTests=false "${@:4}"
}

# in_fresh_clone COMMAND: the clone holds the files as they are, with uncommitted changes too.
in_fresh_clone() (
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  git init --quiet --bare "$scratch/origin"
  snapshot=(git --git-dir "$scratch/origin" --work-tree . -c user.name=CI -c user.email=ci@example.com)
  "${snapshot[@]}" add --all
  "${snapshot[@]}" commit --quiet --message Snapshot
  git clone --quiet "file://$scratch/origin" "$scratch/clone"
  cd "$scratch/clone" || exit
  "$@"
)

suite_lint() {
  announce "Shell and Python: format, lint and types"
  need_packages mypy python3-xxhash shellcheck shfmt
  need_conda "$tools/ruff" bin/ruff ruff
  # Debian's own Python is the one that sees Debian's modules.
  local python=/usr/bin/python3
  local shell_scripts=(.ci/* benchmarks/run testing/it-cluster/src/test/bin/java scripts/hive-merge scripts/*.sh)
  shfmt --diff --indent 2 "${shell_scripts[@]}"
  shellcheck --external-sources "${shell_scripts[@]}"
  "$tools/ruff/bin/ruff" format --check --no-cache --line-length 100 python scripts test-data
  "$tools/ruff/bin/ruff" check --no-cache --line-length 100 python scripts test-data
  "$python" -m mypy --strict --cache-dir /dev/null test-data
  "$python" -m mypy --strict --cache-dir /dev/null --ignore-missing-imports scripts/airflow
  need_pyspark
  "$python" -m mypy --strict --cache-dir /dev/null --python-executable "$PYSPARK_PREFIX/bin/python" \
    python/hive_merge

  announce "The golden vectors, from the written encoding alone"
  /usr/bin/python3 test-data/row-hash/check_vectors.py

  announce "Java: format, lint and types"
  maven "-Plint,$all_profiles" clean spotless:check test-compile
}

# readme_tests [OPTION...]: the README's test command.
readme_tests() {
  announce "The unit tests, and the tests on Hive 4.0.1 and Java 17"
  maven --quiet "-P$all_profiles" clean
  mvn verify --batch-mode --no-transfer-progress "$@"
}

suite_hive4() {
  readme_tests -DexcludedGroups=
}

# The next six take a JUnit tag, and then run only the tests that have it.

suite_hive3() {
  announce "The ${1:+$1 }tests on Hive 3.1.3 and Java 8"
  need_jdk 8 "$JAVA8_HOME"
  verify_module it hive3 "$@"
}

suite_oozie() {
  announce "The ${1:+$1 }tests on Oozie 5.2.1"
  need_jdk 8 "$JAVA8_HOME"
  verify_module it-oozie hive3,oozie "$@"
}

suite_engines() {
  announce "The ${1:+$1 }tests on Hive 4.1 and 4.2 and on Spark 3.5 and 4"
  need_jdk 21 "$JAVA21_HOME"
  verify_module it-engines engines "$@"
}

suite_spark() {
  announce "The ${1:+$1 }tests of Spark 3.5 and 4 on Hive 4.0.1's tables"
  verify_module it spark "$@"
}

suite_spark-hive3() {
  announce "The ${1:+$1 }tests of Spark 3.5 and 4 on Hive 3.1.3's tables"
  need_jdk 8 "$JAVA8_HOME"
  verify_module it spark,hive3 "$@"
}

suite_lake() {
  announce "The ${1:+$1 }tests of Spark 3.5 on Iceberg's and Delta's tables"
  verify_module it-lake lake "$@"
  if (($# == 0)); then
    announce "The core of those tests on Iceberg 1.10"
    verify_module it-lake lake core -DexcludedGroups=exhaustive -Diceberg.tested=1.10.1
  fi
}

suite_pyspark() {
  announce "The Python package, Spark Connect, spark-sql and the Thrift server, from PySpark 3.5 and 4.1"
  need_pyspark
  need_conda "$PYSPARK4_PREFIX" bin/python pyspark=4.1 python=3.11 \
    googleapis-common-protos grpcio grpcio-status pip setuptools zstandard
  verify_module it spark "" -Dit.test=PySparkIT
}

suite_trino() {
  announce "Trino 434 reads what Spark has written"
  need_jdk 8 "$JAVA8_HOME"
  need_conda "${TRINO_HOME%/opt/trino-server}" opt/trino-server/lib trino-server=434
  verify_module it spark,hive3 "" -Dit.test=TrinoIT
}

suite_spark-releases() {
  local version
  for version in 4.0.5 4.1.4; do
    announce "The core tests of Spark on Spark $version"
    verify_module it spark core "-Dspark4.version=$version"
  done
}

suite_mariadb() {
  announce "The core tests of Hive and Spark, with the metastore on MariaDB"
  need_packages mariadb-server
  verify_module it spark,peers core -Dmariadb=true '-Dit.test=*IT,!**/peers/*'
}

suite_s3() {
  announce "Tables, a ledger and a stream on S3"
  need_packages curl
  need_conda "${SEAWEEDFS%/bin/weed}" bin/weed seaweedfs
  verify_module it spark,peers "" -Dit.test=S3IT
}

suite_replication() {
  announce "Hive replicates what Spark has written"
  verify_module it spark,peers "" -Dit.test=ReplicationIT
}

suite_airflow() {
  announce "The example DAG on Airflow 3.1"
  # Airflow 3.1 does not start with SQLAlchemy 2.1.
  need_conda "$AIRFLOW_PREFIX" bin/airflow apache-airflow=3.1 python=3.12 sqlalchemy=2.0
  verify_module it spark "" -Dit.test=AirflowIT
}

suite_cluster() {
  announce "The tests on a cluster with HDFS, YARN, PostgreSQL and Kerberos"
  need_packages iproute2 postgresql
  verify_module it-cluster cluster
}

suite_clone() {
  announce "The demos, the sandbox and all merge benchmarks at a tiny scale, from a fresh clone"
  in_fresh_clone try_launchers
}

try_launchers() {
  scripts/hive-merge demo
  scripts/hive-merge demo --spark
  scripts/hive-merge demo --iceberg
  scripts/hive-merge sandbox hive-sandbox <<<"CREATE TABLE kept AS SELECT row_hash(1, 'a') AS h;"
  scripts/hive-merge sandbox hive-sandbox -- -e 'SELECT * FROM kept' | grep 1634828803510323532
  benchmarks/run --scale 0.001 --runs 1 --scd 2 --all --quick-server
}

suite_benchmarks() {
  announce "The server for measurements, JMH, and the benchmarks of the ledger, of extracts and of Spark"
  # The linters leave classes that lack JMH's list of benchmarks.
  maven --quiet clean --projects testing/benchmarks
  benchmarks/run --scale 0.001 --runs 1 --scd 1 --spark
  benchmarks/run jmh -wi 0 -i 1 -r 100ms
  benchmarks/run ledger --steps 100
  benchmarks/run --scale 0.001 extracts
  benchmarks/run spark --scale 0.001 --runs 1 --all
}
