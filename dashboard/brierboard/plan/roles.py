"""The fields of a `Source` that name a column, or several."""

TIME_ROLES = ("time", "deadline", "resolved", "opened", "until")
SINGLE_ROLES = ("outcome", "model", "predicted", "option", *TIME_ROLES)
COLUMN_ROLES = ("id", "forecast", *SINGLE_ROLES)
