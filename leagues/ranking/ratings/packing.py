"""Columns of numbers as one run of bytes, so that a night's ratings are one database row."""

from array import array
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

from leagues.ranking.ratings.skills import NightSkills, PairSkills

_NIGHT = "qffi"
_PAIRS = "qqffi"


def pack_night(night: NightSkills) -> bytes:
    return _pack(_NIGHT, (night.players, night.skills, night.deviations, night.games))


def unpack_night(day: date, packed: bytes) -> NightSkills:
    return NightSkills(day, *_unpack(_NIGHT, packed))


def pack_pairs(pairs: PairSkills) -> bytes:
    return _pack(_PAIRS, (pairs.firsts, pairs.seconds, pairs.skills, pairs.deviations, pairs.games))


def unpack_pairs(packed: bytes) -> PairSkills:
    return PairSkills(*_unpack(_PAIRS, packed))


def pack_covariance(covariance: Sequence[float]) -> bytes:
    return array("f", covariance).tobytes()


def unpack_covariance(packed: bytes) -> Sequence[float]:
    return array("f", packed)


def _pack(types: str, columns: Iterable[Sequence[Any]]) -> bytes:
    typed = zip(types, columns, strict=True)
    return b"".join(array(code, column).tobytes() for code, column in typed)


def _unpack(types: str, packed: bytes) -> list["array[Any]"]:
    columns = [array(code) for code in types]
    rows = len(packed) // sum(column.itemsize for column in columns)
    start = 0
    for column in columns:
        end = start + rows * column.itemsize
        column.frombytes(packed[start:end])
        start = end
    return columns
