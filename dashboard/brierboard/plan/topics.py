"""The plan's choices by topic, as --help and the manual list them."""

_TOPICS = {
    "Columns": "outcome forecast id model predicted ignore weight",
    "Files": "sheet header_line stack match_rows rows skip_invalid accept",
    "What the cells mean": "yes no void others yes_above percent percent_column scale na corrections",
    "Classes and own outcomes": "classes option ordered normalise top_choice own_outcomes",
    "Time": "time deadline resolved opened until date_order horizon pick every",
    "Follow-up and sampling": "follow_up within competing prevalence",
    "What is compared": "only where missing group combine min_records",
    "Baselines": "reference constant train train_rate train_cutoff category shrinkage",
    "Recalibration": "recalibrate calibration calibration_share calibration_split seed",
    "Decisions": "event threshold cost_miss cost_false_alarm capacity",
    "Criteria": (
        "candidate max_brier min_skill min_events min_precision min_recall max_flagged beats not_worse_than margin "
        "not_getting_worse min_coverage"
    ),
}
TOPICS = {topic: tuple(fields.split()) for topic, fields in _TOPICS.items()}
