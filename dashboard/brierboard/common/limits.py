"""The largest input that we take. Each limit is checked before the memory is spent."""

from brierboard.errors import InputError, TooManyToCompare

FILE_BYTES = 1 << 30
ROWS = 20_000_000
COLUMNS = 2_000
FORECASTS = 500
FORECASTS_READ = 50_000  # far more than can be compared, so that a few can be chosen from a crowd
FORECAST_CELLS = 200_000_000
MOMENT_ENTRIES = 30_000_000  # over each question's life: the moments that all the forecasts have between them
MOMENT_CLASS_CELLS = 15_000_000  # those times the classes. Scoring copies them up to five times, within 1 GB
CELL_BYTES = 1 << 20
SHEET_CELLS = 50_000_000
REPEATED_TEXT_BYTES = 1 << 27  # a sheet's text is held several times over while it is read
CLASSES = 1_000
FILES = 600
BINS = 1_000
ENGINES = (
    'For Parquet or CSV of any size, install "brierboard[duckdb]" and score it with that engine. '
    'For a cluster there is "brierboard[spark]".'
)


def check(
    where: str, amount: int, limit: int, unit: str, remedy: str = "Split it, or leave some out.", *choices: str
) -> None:
    if amount > limit:
        raise InputError(f"{where} is over the limit of {limit:,} {unit}. {remedy}", choices=choices)


def check_rows(where: str, rows: int) -> None:
    check(where, rows, ROWS, "rows", f"Split it, or leave some out. {ENGINES}", "engine")


def check_size(where: str, size: int) -> None:
    if size > FILE_BYTES:
        raise InputError(
            f"{where} is over the limit of {FILE_BYTES / (1 << 30):.3g} GB a file, measured unpacked. "
            f"Leave out columns that you don't need, or split it. {ENGINES}",
            choices=["engine"],
        )


def check_repeated_text(where: str, size: int) -> None:
    """Refuse a workbook whose shared strings or merged cells add this many bytes when they are spelled out."""
    if size > REPEATED_TEXT_BYTES:
        raise InputError(
            f"{where} is over the limit of {REPEATED_TEXT_BYTES >> 20} MB of repeated text in a workbook. "
            "Leave out the columns of long text, or save it as CSV."
        )


def check_compared(forecasts: int, records: int, files: list[str]) -> None:
    """Refuse to compare more forecasts than there is room for."""
    where = files[0] if len(files) == 1 else "This set of files"
    remedy = "Choose the forecasts to compare, or check which column names them."
    try:
        check(where, forecasts, FORECASTS, "forecasts", remedy)
        check(where, forecasts * records, FORECAST_CELLS, "record-by-forecast cells", remedy)
    except InputError as error:
        raise TooManyToCompare(f"{error.text} Standings rank them all.", choices=["only"]) from None


def check_shape(where: str, rows: int, columns: int) -> None:
    check_rows(where, rows)
    check(where, columns, COLUMNS, "columns")
    check_size(where, rows * columns)  # as text, each cell takes at least its separator
