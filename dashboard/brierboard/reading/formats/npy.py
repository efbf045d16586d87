"""A NumPy array's file as a Table: of outcomes, of probabilities of YES, or of rows of class probabilities."""

import io
import math

import numpy as np
import pyarrow as pa

from brierboard.common import limits
from brierboard.common.text import stem
from brierboard.errors import InputError
from brierboard.reading.formats.typed import table_of
from brierboard.reading.table import Table

NPY = b"\x93NUMPY"


def read_npy(name: str, data: bytes) -> Table:
    """The header is checked first, so that nothing is unpickled, and no memory is set aside on its word alone."""
    stream = io.BytesIO(data)
    layout = np.lib.format
    try:
        read_header = (
            layout.read_array_header_1_0 if layout.read_magic(stream)[0] == 1 else layout.read_array_header_2_0
        )
        shape, is_fortran, dtype = read_header(stream)
        if dtype.kind not in "biufU" or dtype.itemsize == 0 or len(shape) not in (1, 2):
            raise InputError(
                f"{name} holds an array of {dtype} with the shape {shape}. Save numbers or text, with one value or one "
                "row for each record. For an array of objects, use astype(str) or astype(float) first."
            )
        limits.check_shape(name, shape[0], math.prod(shape[1:]))
        values = np.frombuffer(data, dtype, math.prod(shape), stream.tell())
        rows = values.reshape(shape[0], math.prod(shape[1:]), order="F" if is_fortran else "C")
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{name} is a damaged NumPy file ({error}). Save it again.") from None
    is_forecast = dtype.kind == "f" and (rows % 1 > 0).any()
    header = stem(name) if is_forecast else "outcome"
    rows = rows.astype(np.float32 if dtype.itemsize == 2 and dtype.kind == "f" else dtype.newbyteorder("="))
    headers = [header] if rows.shape[1] == 1 else [f"{header}[{at}]" for at in range(rows.shape[1])]
    return table_of(name, pa.table(list(rows.T), names=headers))
