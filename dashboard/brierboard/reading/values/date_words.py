"""The words in dates: English, Spanish, French, German, Portuguese, Italian and Dutch, without capitals or accents."""

from datetime import timedelta, timezone

MONTHS = (
    "jan january ene enero janv janvier januar janner janeiro gen gennaio januari",
    "feb february febrero fev fevr fevrier februar fevereiro febbraio februari",
    "mar march marzo mars marz maerz mrz marco mrt maart",
    "apr april abr abril avr avril aprile",
    "may mayo mai maio mag maggio mei",
    "jun june junio juin juni junho giu giugno",
    "jul july julio juil juill juillet juli julho lug luglio",
    "aug august ago agosto aout augustus",
    "sep sept september septiembre septembre set setembro settembre",
    "oct october octubre octobre okt oktober out outubro ott ottobre",
    "nov november noviembre novembre novembro",
    "dec december dic diciembre decembre dez dezember dezembro dicembre",
)

# A pattern. Spanish and French "mar" for Tuesday is left out, because it is also March.
WEEKDAY = (
    "(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*"
    "|lunes|martes|miercoles|jueves|viernes|sabado|domingo"
    "|lundi|mardi|mercredi|jeudi|vendredi|samedi|dimanche"
    "|dienstag|mittwoch|donnerstag|freitag|samstag|sonntag"
    "|(?:segunda|terca|quarta|quinta|sexta)(?:-feira)?"
    "|lunedi|martedi|mercoledi|giovedi|venerdi|sabato|domenica"
    "|maandag|dinsdag|woensdag|donderdag|vrijdag|zaterdag|zondag"
)

# A pattern for what stands between a date and its time of day.
AT = "at|a las?|as?|um|om|alle(?: ore)?|ore"

# Abbreviations with several meanings in common use (IST, CST, BST, AST, GST, SST) are left out, so the user is asked.
_HOURS_FROM_UTC = {
    "hst": -10, "akst": -9, "akdt": -8, "pst": -8, "pdt": -7, "mst": -7, "mdt": -6, "cdt": -5, "est": -5, "edt": -4,
    "brt": -3, "wet": 0, "west": 1, "cet": 1, "mez": 1, "wat": 1, "cest": 2, "mesz": 2, "eet": 2, "sast": 2,
    "eest": 3, "msk": 3, "eat": 3, "pkt": 5, "hkt": 8, "sgt": 8, "awst": 8, "jst": 9, "kst": 9, "acst": 9.5,
    "aest": 10, "acdt": 10.5, "aedt": 11, "nzst": 12, "nzdt": 13,
}  # fmt: skip
ZONES: dict[str, timezone | str] = {
    **{name: timezone(timedelta(hours=hours)) for name, hours in _HOURS_FROM_UTC.items()},
    "et": "America/New_York",
    "pt": "America/Los_Angeles",
}
