"""What headers say about their columns, in English and Spanish."""

import re
from collections.abc import Callable

from brierboard.common.text import words


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_OUTCOME = _set(
    "outcome truth actual target obs observed observation result resolution winner gold groundtruth ytrue "
    "desenlace resultado observado ganador resolucion"
)
_OUTCOME_PHRASES = {"y true", "y test", "resolved to", "true label", "true class", "true y", "y obs"}
_OUTCOME_FILLER = _set("ground final true real label class value binary event the flag yes no y n of 0 1")
_LABEL = {"label", "y", "class", "etiqueta"}
_PREDICTED = _set("pred predict predicted prediction predictions preds yhat hat guess prediccion")
_PROBABILITY = _set(
    "p pr prob probs proba probability probabilities chance risk likelihood confidence conf certainty forecast pop "
    "probabilidad riesgo prevision pronostico confianza"
)
_NOT_PROBABILITY = _set("horizon lead day days hour hours count rank date time year number n factor factors group")
_WEIGHT = _set("weight weights wt wgt peso")
_ID = _set("id uuid guid key identifier identificador")
_MODEL = _set("model forecaster method version classifier predictor algorithm system modelo metodo pronosticador")
_EVENT = _set("event race game match question market patient subject cluster group post evento partido paciente")
_PERSON = _set("user username source platform analyst provider trader author who team expert agent person usuario")
_PEOPLE = _set(
    "forecaster predictor user username userid uid analyst trader author expert person participant respondent member "
    "rater judge worker player contestant bettor tipster account handle email usuario pronosticador participante"
)
_MEASURE = _set(
    "age edad count counts n num number qty quantity total size length width height depth duration tenure rank rating "
    "level grade year years yr month months week weeks day days hour hours hr minute minutes min seconds sec ms round "
    "season fold epoch step seed lead horizon temp temperature humidity wind speed pressure bmi amount cost income "
    "volume distance points goals visits tokens words items code zip district page"
)
_SUBJECTS = _set("customer client patient employee student applicant borrower first last full cliente paciente nombre")
_REPEAT = _set("repeat repeats rep repetition resample iteration iter run trial draw copy sample visit split cv i k")
_OPEN = _set("open pending unresolved active ongoing pendiente abierto")
_DATE = _set("at on date datetime timestamp ts dt fecha")
_ZONE = _set("utc gmt z et est edt ct cst cdt mt mst mdt pt pst pdt cet cest bst ist jst aest eastern pacific local")
_MOMENT = _DATE | _ZONE | _set("time stamp hora when iso unix epoch")
_MOMENT_FILLER = _MOMENT | _set("de la of the was")
_PLANNED = _set("by scheduled expected planned estimated predicted target due deadline")
_TIME_ROLES = {
    "time": _set("forecast forecasted forecastdate prediction predicted made issued issue snapshot asof emision"),
    "deadline": _set("deadline due close closes expiry expires expiration vencimiento"),
    "resolved": _set("resolve resolved resolution settled settlement known resolucion resuelto"),
}
_LEANINGS = {
    "time": _set(
        "recorded entered logged published posted run ran generated produced saved captured scored sent placed "
        "created submitted submission registrado publicado"
    ),
    "resolved": _set(
        "end ended ends finish finished complete completed completion announced announcement determined observed "
        "observation closed event occurred happened concluded declared final played fin finalizado cierre "
        "resolves outcome result decided"
    ),
}
_OPENED = _set("open opened opens opening abierto apertura")
_CLOCK = _set("time hora clock hour")
_TIME_PHRASES = {"as of": "time", "as of date": "time", "resolve by": "deadline", "outcome date": "resolved"}


def _has_any(vocabulary: frozenset[str]) -> Callable[[str], bool]:
    """A test of whether a header has one of these words."""
    return lambda header: not vocabulary.isdisjoint(words(header))


says_status = _has_any(_set("status"))
says_predicted = _has_any(_PREDICTED)
never_outcome = _has_any(_PREDICTED | _set("resolved settled closed correct hit"))  # none is what happened
may_say_probability = _has_any(_PREDICTED | _set("price score estimate model precio"))
says_percent = _has_any(_set("% pct percent percentage porcentaje"))
says_error = _has_any(_set("error errors err loss logloss brier residual resid mse sqerr perdida"))
says_id = _has_any(_ID)
says_measure = _has_any(_MEASURE)  # an age, a count or the like, which often runs from 0 to 100 and is no forecast
says_period = _has_any(_set("month week mes semana"))
says_planned = _has_any(_PLANNED | _TIME_ROLES["deadline"])  # a date that was set in advance
says_clock = _has_any(_CLOCK)
says_date = _has_any(_DATE)  # unlike `time`, which may be a length of time
says_moment = _has_any(_MOMENT)


def says_outcome(header: str) -> bool:
    named = words(header)
    rest = [word for word in named if word not in _OUTCOME and not word.isdigit()]
    return " ".join(named) in _OUTCOME_PHRASES or (bool(_OUTCOME & set(named)) and _OUTCOME_FILLER.issuperset(rest))


def plainly_says_outcome(header: str) -> bool:
    """Unlike `result`, which may as well be what a model returned."""
    return says_outcome(header) and {"result", "resultado"}.isdisjoint(words(header))


def says_label(header: str) -> bool:
    return " ".join(words(header)) in _LABEL


def open_marks(header: str) -> frozenset[str]:
    """The values by which a column with this header would call a record open."""
    named = set(words(header)) - _set("is has was question market")
    if named and named <= _set("resolved settled closed finished complete completed final decided resuelto"):
        return _OPEN | _set("false f no n 0")
    return _OPEN | _set("true t yes y 1") if named and named <= _OPEN else _OPEN


def says_repeat(header: str) -> bool:
    """A count of repeats or visits, which tells one record's rows apart without naming a forecaster."""
    return bool(_REPEAT.intersection(words(header))) or says_measure(header) or says_moment(header)


def says_probability(header: str) -> bool:
    named = set(words(header))
    return bool(named & _PROBABILITY) and not named & _NOT_PROBABILITY


def says_weight(header: str) -> bool:
    return bool(_WEIGHT.intersection(words(header))) or words(header) == ["w"]


def says_row_number(header: str) -> bool:
    return " ".join(words(header)) in {
        "",
        "unnamed 0",
        "index",
        "idx",
        "row",
        "row index",
        "row number",
        "n",
        "no",
        "x",
        "line",
    }


def says_model(header: str) -> bool:
    named = [word for word in words(header) if word not in ("name", "id", "username")]
    return bool(named) and _MODEL.issuperset(named)


def plainly_says_model(header: str) -> bool:
    """Unlike `method` or `version`, which may as well be a payment's or an app's."""
    return says_model(header) and {"method", "metodo", "version", "system"}.isdisjoint(words(header))


def may_name_forecaster(header: str) -> bool:
    named = set(words(header))
    return bool(named & (_MODEL | _PERSON)) or named == {"name"}


def says_person(header: str) -> bool:
    """`user`, `participant id` or `Forecaster (Anonymized)`, but not `user count`."""
    named = set(words(header)) - _ID - _set("name no code hash anonymized anonymised")
    return bool(named) and named <= _PEOPLE


def may_name_someone(header: str) -> bool:
    """A forecaster, or whoever a record is about: `customer` or `patient name`, but not `customer type`."""
    return says_person(header) or set(words(header)) - {"name"} <= _SUBJECTS


def says_event(header: str) -> bool:
    """`race`, `event id` or `event group`, but not `age group`."""
    named = [word for word in words(header) if word not in ("name", "id", "slug")]
    return bool(named) and _EVENT.issuperset(named)


def time_role(header: str) -> str | None:
    """`time`, `deadline` or `resolved`, where the header says which. A bare `date` could be any of them."""
    named = words(header)
    if is_bare_time(header):
        return "time"
    rest = set(named) - _MOMENT_FILLER
    roles = (role for role, vocabulary in _TIME_ROLES.items() if rest and rest <= vocabulary)
    phrase = " ".join(word for word in named if word not in _ZONE)
    return _TIME_PHRASES.get(phrase) or next(roles, None)


def says_opened(header: str) -> bool:
    """`opened`, `Open Time` or `question opens at`."""
    rest = set(words(header)) - _MOMENT_FILLER - _set("question market")
    return bool(rest) and rest <= _OPENED


def is_bare_time(header: str) -> bool:
    """`time` or `timestamp (UTC)`: the time of whatever the row holds."""
    return [word for word in words(header) if word not in _ZONE] in (["time"], ["timestamp"])


def suggests_time(header: str, role: str) -> bool:
    """Whether a header says or hints that it is the making of a forecast (`time`), or an end (`resolved`)."""
    if stated := time_role(header):
        return stated == role
    named = set(words(header))
    return bool(named & (_TIME_ROLES[role] | _LEANINGS[role])) and not named & (_PLANNED - {"predicted"})


def moment_subject(header: str) -> str:
    """A header less its words for dates and times, and the number that a repeated name gets."""
    named = words(re.sub(r" \(\d+\)$", "", header))
    return " ".join(word for word in named if word not in _MOMENT_FILLER | _CLOCK | {"day"})


def zone_words(header: str) -> frozenset[str]:
    """The time zone that a header names. UTC is the same as none."""
    return _ZONE.intersection(words(header)) - _set("utc gmt z")


def only_says_moment(header: str) -> bool:
    """`date` or `datetime`, which don't say of what."""
    return says_moment(header) and _MOMENT.issuperset(words(header))
