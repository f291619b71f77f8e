"""Arrays to and from PostgreSQL as bytes. Its binary format is NumPy's, with a length before each element."""

import struct
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import BinaryField, F, Func, QuerySet

from audit.hashing import digest
from studies.models import Measurement
from studies.readers.table import Qualifier

_HEADER = struct.Struct(">5i")  # dimensions, has nulls, element type, length, first index
_FLOAT8, _INT2 = (701, ">f8"), (21, ">i2")


def _pack(array: np.ndarray, element: tuple[int, str]) -> bytes:
    oid, dtype = element
    packed = np.empty(len(array), dtype=[("length", ">i4"), ("value", dtype)])
    packed["length"], packed["value"] = np.dtype(dtype).itemsize, array
    return _HEADER.pack(1, 0, oid, len(array), 1) + packed.tobytes()


def _unpack(packed: bytes, element: tuple[int, str]) -> np.ndarray:
    dtype = np.dtype(element[1])
    return np.frombuffer(packed, [("length", ">i4"), ("value", dtype)], offset=_HEADER.size)["value"].astype(
        dtype.newbyteorder("=")
    )


def measurement_hash(run_id: int, marker_id: int, n_values: int, values: bytes, qualifiers: bytes) -> str:
    return digest([run_id, marker_id, n_values, values, qualifiers])


def count_values(qualifiers: np.ndarray) -> int:
    return int(np.count_nonzero(qualifiers != Qualifier.MISSING))


def write_measurements(run_id: int, columns: Iterable[tuple[int, np.ndarray, np.ndarray]]) -> None:
    """Each column is (marker id, values, qualifiers)."""
    statement = 'COPY studies_measurement (run_id, marker_id, n_values, "values", qualifiers, hash) FROM STDIN BINARY'
    with connection.cursor() as cursor, connection.wrap_database_errors, cursor.copy(statement) as copy:
        copy.set_types(["int8", "int8", "int4", "bytea", "bytea", "text"])
        for marker_id, values, qualifiers in columns:
            # One spelling of NaN, the one that a dump restores, so that hashes survive a backup.
            packed = _pack(np.where(np.isnan(values), np.nan, values), _FLOAT8), _pack(qualifiers, _INT2)
            row = (run_id, marker_id, count_values(qualifiers), *packed)
            copy.write_row((*row, measurement_hash(*row)))


def packed_rows(measurements: QuerySet[Measurement], *fields: str) -> Iterator[tuple[Any, ...]]:
    """The named fields, then the values and the qualifiers as bytes."""
    packed = [Func(F(name), function="array_send", output_field=BinaryField()) for name in ("values", "qualifiers")]
    return measurements.values_list(*fields, *packed).iterator(chunk_size=100)


def read_measurements(measurements: QuerySet[Measurement]) -> Iterator[tuple[int, int, np.ndarray, np.ndarray]]:
    """(marker id, run id, values, qualifiers), by marker and then by run."""
    for marker_id, run_id, values, qualifiers in packed_rows(measurements.order_by("marker", "run"), "marker", "run"):
        yield marker_id, run_id, _unpack(values, _FLOAT8), _unpack(qualifiers, _INT2)


def read_integers(queryset: QuerySet, *fields: str) -> np.ndarray:
    """A row for each record, sorted by the fields, with 0 for null. As tuples, a million rows would take seconds."""
    try:
        statement, parameters = queryset.values_list(*fields).query.sql_with_params()
    except EmptyResultSet:
        return np.empty((0, len(fields)), dtype=np.int64)
    names = [f"field{index}" for index in range(len(fields))]
    row = " || ".join(f"int8send(coalesce({name}, 0))" for name in names)
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT string_agg({row}, '') FROM ({statement}) AS found ({', '.join(names)})", parameters)
        [packed] = cursor.fetchone()
    table = np.frombuffer(packed or b"", ">i8").astype(np.int64).reshape(-1, len(fields))
    return table[np.lexsort(table.T[::-1])]
