"""The jobs of one table."""

from __future__ import annotations

from typing import Any

from pyspark.sql import DataFrame, SparkSession

from hive_merge.calls import Source, Value, call
from hive_merge.counts import EraseCounts, EraseStatus, MergeCounts, RestoreCounts, RollbackCounts


class MergeTable:
    """Runs jobs on a target, such as `acid.dw.customer`.

    The keywords are the job's options. Those given here count for every job, and the table's
    properties supply the others. A source is a DataFrame, or the name of a table or view.
    A job has run when its method returns, and raises a `Refusal` if it must not go ahead.
    """

    def __init__(self, spark: SparkSession, target: str, **options: Value) -> None:
        self._spark = spark
        self._options: dict[str, Value] = {"target": target, **options}

    def merge(self, source: Source = None, **options: Value) -> MergeCounts:
        """Merges a batch, which may be a micro-batch in `foreachBatch`."""
        return MergeCounts(**self._row("merge", source, options))

    def diff(self, source: Source = None, **options: Value) -> DataFrame:
        """Shows the values that a merge would change, or with `limit=0` the counts."""
        return self._call("diff", source, options)

    def changes(self, **options: Value) -> DataFrame:
        """Shows what a type 2 table has recorded from `since` on."""
        return self._call("changes", None, options)

    def check(self, **options: Value) -> DataFrame:
        """Lists the faults in the table's rows."""
        return self._call("check", None, options)

    def rehash(self, **options: Value) -> int:
        """Fills the hash column from today's columns, and returns the number of changed rows."""
        return int(self._row("rehash", None, options)["rehashed_rows"])

    def rollback(self, **options: Value) -> RollbackCounts:
        """Takes a type 2 table back to how it stood before `since`."""
        return RollbackCounts(**self._row("rollback", None, options))

    def restore(self, before: int, **options: Value) -> RestoreCounts:
        """Takes a table of any type back to just before the job of this number in its history."""
        return RestoreCounts(**self._row("restore", None, {**options, "before": before}))

    def erase(self, source: Source = None, **options: Value) -> EraseCounts:
        """Removes the keys that the source lists or `where` finds, and keeps them out."""
        return EraseCounts(**self._row("erase", source, options))

    def readmit(self, source: Source = None, **options: Value) -> int:
        """Lets erased keys in again, and returns their number."""
        return int(self._row("readmit", source, options)["readmitted_keys"])

    def erase_status(self, source: Source = None, **options: Value) -> EraseStatus:
        """Says whether the erased keys, or the given ones, have left the disk."""
        return EraseStatus(**self._row("erase_status", source, options))

    def history(self, **options: Value) -> DataFrame:
        """Lists the jobs that have run on the table, the newest first."""
        return self._call("history", None, options)

    def compact(self, **options: Value) -> DataFrame:
        """Compacts the table and its side tables. `wait=True` waits for Hive to do so."""
        return self._call("compact", None, options)

    def migrate(self, source: str, **options: Value) -> DataFrame:
        """Makes this Iceberg table a copy of a transactional one, or brings it up to date."""
        return self._call("migrate", source, options)

    def init(self, source: Source = None, **options: Value) -> DataFrame:
        """Designs a table for a source, or adopts an existing one. `apply=True` carries it out."""
        return self._call("init", source, options)

    def _row(self, job: str, source: Source, options: dict[str, Value]) -> dict[str, Any]:
        return self._call(job, source, options).collect()[0].asDict()

    def _call(self, job: str, source: Source, options: dict[str, Value]) -> DataFrame:
        return call(self._spark, job, source, {**self._options, **options})
