"""The fields of a `Source` that name a column, or several."""

GUESSED_TIMES = ("time", "deadline", "resolved", "opened")
SINGLE_ROLES = ("outcome", "model", "predicted", "option", *GUESSED_TIMES, "until")
COLUMN_ROLES = ("id", "forecast", *SINGLE_ROLES)
