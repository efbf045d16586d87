"""The largest input that we take. Each limit is checked before the memory is spent."""

from brierboard.errors import InputError

FILE_BYTES = 1 << 30
ROWS = 20_000_000
COLUMNS = 2_000
FORECASTS = 500
FORECAST_CELLS = 200_000_000
CELL_BYTES = 1 << 20
SHEET_CELLS = 50_000_000
FILES = 600
BINS = 1_000


def check(where: str, amount: int, limit: int, unit: str, remedy: str = "Split it, or leave some out.") -> None:
    if amount > limit:
        raise InputError(f"{where} is over the limit of {limit:,} {unit}. {remedy}")


def check_size(where: str, size: int) -> None:
    if size > FILE_BYTES:
        raise InputError(
            f"{where} is over the limit of {FILE_BYTES / (1 << 30):.3g} GB a file, measured unpacked. "
            "Leave out columns that you don't need, or split it."
        )


def check_shape(where: str, rows: int, columns: int) -> None:
    check(where, rows, ROWS, "rows")
    check(where, columns, COLUMNS, "columns")
    check_size(where, rows * columns)  # as text, each cell takes at least its separator
