"""Runs `CALL hive_merge.job(...)`. Each value is a parameter, so no text becomes SQL."""

from __future__ import annotations

import re
from datetime import date
from decimal import Decimal
from typing import Mapping, Sequence, Union
from uuid import uuid4

from pyspark.sql import DataFrame, SparkSession

from hive_merge.refusal import Refusal

Value = Union[str, bool, int, float, Decimal, date, Sequence[str], None]
Source = Union[DataFrame, str, None]


def call(spark: SparkSession, job: str, source: Source, options: Mapping[str, Value]) -> DataFrame:
    """Takes the source as a DataFrame, or by its name."""
    if source is None or isinstance(source, str):
        return _run(spark, job, {**options, "source": source or options.get("source")})
    if not hasattr(source, "createTempView"):
        raise _bad("source", source, "a Spark DataFrame, or the name of a table or view")
    # A micro-batch has a session of its own. The jar knows that such a name means nothing.
    session, view = source.sparkSession, f"hive_merge_rows_{uuid4().hex}"
    # Without the filter, the view's drop would empty the DataFrame's cache.
    source.where("true").createTempView(view)
    try:
        return _run(session, job, {**options, "source": view})
    finally:
        session.catalog.dropTempView(view)


def _run(spark: SparkSession, job: str, options: Mapping[str, Value]) -> DataFrame:
    texts = {name: _text(name, value) for name, value in options.items() if value is not None}
    for name in texts:
        if not re.fullmatch(r"[\w.-]+", name):
            raise Refusal("MERGE_BAD_OPTION", f"{name!r} is not an option.")
    arguments = ", ".join(f"`{name}` => :p{place}" for place, name in enumerate(texts))
    values = {f"p{place}": text for place, text in enumerate(texts.values())}
    try:
        return spark.sql(f"CALL hive_merge.{job}({arguments})", args=values)
    except Exception as error:
        refusal = Refusal.behind(error)
        if refusal is None:
            raise
    raise refusal


def _text(name: str, value: object) -> str:
    if isinstance(value, (list, tuple)):
        return ", ".join(_column(_text(name, part)) for part in value)
    if isinstance(value, (float, Decimal)):
        return format(Decimal(str(value)), "f")
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, (str, int)):
        return str(value)
    raise _bad(name, value, "a text, a number, a boolean, a date or a list of names")


def _column(name: str) -> str:
    is_plain = re.fullmatch(r"(?i)(?!none$)(-?\w+|\*)", name)
    return name if is_plain else "`" + name.replace("`", "``") + "`"


def _bad(name: str, value: object, expected: str) -> Refusal:
    return Refusal(
        "MERGE_BAD_OPTION", f"{name} is a {type(value).__name__}, but must be {expected}."
    )
