"""Recomputes vectors.tsv from the rules in docs/reference/row-hash.md, without the jar."""

import json
import math
import struct
import sys
from datetime import UTC, date, datetime, timedelta
from fractions import Fraction
from pathlib import Path
from typing import Any

import xxhash

END = b"\xff"


def integer(value: int, size: int) -> bytes:
    return value.to_bytes(size, "little", signed=True)


def sized(data: bytes) -> bytes:
    return integer(len(data), 4) + data


def span(seconds: Fraction) -> bytes:
    whole = math.floor(seconds)
    return integer(whole, 8) + integer(int((seconds - whole) * 10**9), 4)


def since_epoch(time: str) -> bytes:
    clock, _, fraction = time.removesuffix("Z").partition(".")
    elapsed = datetime.fromisoformat(clock).replace(tzinfo=UTC) - datetime(1970, 1, 1, tzinfo=UTC)
    return span(elapsed // timedelta(seconds=1) + Fraction(f"0.{fraction or 0}"))


def number(value: Fraction) -> bytes:
    if value.denominator == 1 and -(2**63) <= value < 2**63:
        return b"\x02" + integer(int(value), 8)
    scale = next(s for s in range(39) if (value * 10**s).denominator == 1)
    return b"\x03" + bytes([scale]) + integer(int(value * 10**scale), 16)


def floating(value: float) -> bytes:
    if math.isnan(value):
        return b"\x04" + integer(0x7FF8000000000000, 8)
    return b"\x04" + struct.pack("<d", 0.0 if value == 0 else value)


def encode(value: dict[str, Any] | None) -> bytes:
    """Takes null, or an object whose one key names the kind of its value."""
    if value is None:
        return b"\x00"
    match next(iter(value.items())):
        case "boolean", truth:
            return b"\x01" + bytes([truth])
        case "number", digits:
            return number(Fraction(digits))
        case "double", digits:
            return floating(float(digits))
        case "float", digits:
            return floating(struct.unpack("f", struct.pack("f", float(digits)))[0])
        case "text", text:
            return b"\x05" + sized(text.encode())
        case "char", text:
            return b"\x05" + sized(text.rstrip(" ").encode())
        case "binary", digits:
            return b"\x06" + sized(bytes.fromhex(digits))
        case "date", day:
            return b"\x07" + integer((date.fromisoformat(day) - date(1970, 1, 1)).days, 4)
        case "timestamp", time:
            return b"\x08" + since_epoch(time)
        case "instant", time:
            return b"\x09" + since_epoch(time)
        case "months", months:
            return b"\x0a" + integer(months, 4)
        case "seconds", seconds:
            return b"\x0b" + span(Fraction(seconds))
        case "array", elements:
            return b"\x0c" + b"".join(map(encode, elements)) + END
        case "map", entries:
            return b"\x0d" + b"".join(sorted(encode(k) + encode(v) for k, v in entries)) + END
        case "struct", fields:
            return b"\x0e" + encode_row(fields) + END
        case "union", choice:
            return b"\x0f" + bytes([choice[0]]) + encode(choice[1])
    raise ValueError(f"unknown kind of value: {value}")


def encode_row(values: list[dict[str, Any] | None]) -> bytes:
    while values and values[-1] is None:
        values = values[:-1]
    return b"".join(map(encode, values))


def results(values_json: str) -> list[str]:
    encoded = encode_row(json.loads(values_json))
    hash64 = int.from_bytes(xxhash.xxh3_64_digest(encoded), "big", signed=True)
    return [str(hash64), xxhash.xxh3_128_hexdigest(encoded), encoded.hex()]


def main() -> int:
    lines = Path(__file__).with_name("vectors.tsv").read_text(encoding="utf-8").splitlines()[1:]
    failed = 0
    for line in lines:
        sql, values_json, *stored = line.split("\t")
        if results(values_json) != stored:
            failed += 1
            print(f"{sql}: stored {stored}, computed {results(values_json)}")
    print(f"vectors: {len(lines) - failed} passed, {failed} failed")
    return 1 if failed or not lines else 0


if __name__ == "__main__":
    sys.exit(main())
