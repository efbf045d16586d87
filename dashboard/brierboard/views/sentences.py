"""The verdict and its basis, in plain words. These are plain text: whoever shows them must escape them."""

from collections.abc import Sequence

from brierboard.evaluation.analysis import Analysis, ranked_forecasts, tally
from brierboard.evaluation.comparisons import Comparison, between, fragility
from brierboard.evaluation.findings import TITLES, findings
from brierboard.evaluation.scores import scores
from brierboard.ledger.model import Ledger
from brierboard.ledger.status import Status
from brierboard.scoring.paired import Paired
from brierboard.text import counted, figure, listed, percent, short_name, short_names, shorten
from brierboard.views.sheet import NAME_LENGTH

RAW_SCORES = (
    "Raw scores of segments with different YES rates can't be compared: a rarer event scores lower with no more "
    "insight. Compare forecasts within a segment, or read skill."
)


def headline(analysis: Analysis) -> str:
    ledger = analysis.ledger
    if not len(ledger.scored):
        return "No ranking: these forecasts have no record in common."
    leader, *others = ranked_forecasts(ledger)
    labels = short_names(ledger.names)
    name = labels[leader]
    if not others:
        if ledger.reference in (None, leader):
            return f"{name} has a Brier score of {figure(tally(ledger, leader).brier)}."
        return verdict(ledger, between(ledger, leader, str(ledger.reference)))
    if len(others) == 1:
        return verdict(ledger, between(ledger, leader, others[0]))
    undecided = [each for other in others if (each := between(ledger, leader, other)).result.verdict != "better"]
    if not undecided:
        return f"{name} is better than {'both' if len(others) == 2 else f'all {len(others)}'} other forecasts."
    if undecided[0].result.verdict != "no-clear-difference":
        return verdict(ledger, undecided[0])
    rivals = listed([labels[each.b] for each in undecided], 3, "or")
    return f"{name} scores best, but with no clear difference from {rivals}."


def verdict(ledger: Ledger, comparison: Comparison) -> str:
    a = short_name(comparison.a, ledger.names)
    b = short_name(comparison.b, ledger.names)
    result = comparison.result
    if result.verdict == "better":
        return f"{a} is better than {b}."
    if result.verdict == "identical":
        return f"{a} and {b} give the same probabilities."
    if result.verdict == "too-little-evidence":
        return f"Too little evidence to tell {a} from {b}: {shortage(ledger, result)}."
    return f"No clear difference between {a} and {b}{', though it is borderline' * result.borderline}."


def verdict_words(result: Paired) -> str:
    if result.verdict == "better":
        return "Better" if result.difference < 0 else "Worse"
    return "Borderline" if result.borderline else result.verdict.replace("-", " ").capitalize()


def shortage(ledger: Ledger, result: Paired) -> str:
    what, count = result.shortage or ("errors", 0)
    unit = "record" if ledger.groups is None else "group"
    if what == "groups":
        return f"only {counted(count, unit)}"
    if what == "errors":
        return f"an interval needs errors in at least two {unit}s"
    if what == "misses":
        return f"{f'only {count}' if count else 'none'} of the {unit}s took either by surprise"
    held = what.upper() if ledger.groups is None else f"{'group' if count == 1 else 'groups'} with a {what.upper()}"
    return f"only {count} {held}" if count else f"there is no {what.upper()}"


def standing(analysis: Analysis) -> str:
    """The leader's score, beside what gives it scale."""
    ledger = analysis.ledger
    if not len(ledger.scored):
        return "Each is scored on its own records below. Choose fewer forecasts to compare them."
    table, (leader, *others) = scores(analysis), ranked_forecasts(ledger)
    pair = [f"{short_name(name, ledger.names)} {figure(table[name].brier)}" for name in [leader, *others[:1]]]
    text = (
        f"Brier score, where lower is better: {listed(pair)}. " if others or ledger.reference else "Lower is better. "
    )
    if ledger.reference in (None, leader):
        hindsight = figure(table[ledger.hindsight].brier)
        return (
            text + f"Always saying the YES rate, {percent(ledger.sample.rate)}, would in hindsight score {hindsight}."
        )
    own, result = table[leader], between(ledger, leader, str(ledger.reference)).result
    text += f"The reference, {reference_label(ledger)}, scores {figure(table[str(ledger.reference)].brier)}"
    if own.skill is None:
        return f"{text}, so skill is undefined."
    text += f", so {short_name(leader, ledger.names)} has skill {own.skill:+z.3f}"
    if result.verdict == "too-little-evidence":
        return f"{text}, on too little evidence to rely on."
    return f"{text} (95% interval {interval(own.skill_low, own.skill_high, '+z.3f')})."


def difference(comparison: Comparison, among: Sequence[str] = ()) -> str:
    """The size of a lead. `among` holds the names that the leader's must be told from."""
    leader = short_name(comparison.a, [*among, comparison.a, comparison.b])
    result = comparison.result
    text = f"{leader} is ahead by {figure(abs(result.difference))} in Brier score"
    if result.interval is None or result.p is None:
        return f"{text}, with no interval to go by."
    return f"{text} (95% interval {interval(-result.interval[1], -result.interval[0])}; p {p_value(result.p, '= ')})."


def interval(low: float | None, high: float | None, style: str | None = None) -> str:
    if low is None or high is None:
        return "undefined"
    ends = (figure(end) if style is None else "under -10" if end < -10 else format(end, style) for end in (low, high))
    return " to ".join(ends)


def p_value(p: float | None, equals: str = "") -> str:
    return "undefined" if p is None else "< 0.001" if p < 0.001 else f"{equals}{p:.3f}"


def reference_label(ledger: Ledger) -> str:
    if ledger.reference is None:
        return "none"
    kind = ledger.baselines[ledger.reference].kind if ledger.reference in ledger.baselines else ""
    caution = {"constant": " (assumed known beforehand)", "hindsight": " (uses the answers)"}.get(kind, "")
    return short_name(ledger.reference, ledger.names) + caution


def scored_count(ledger: Ledger) -> str:
    scored, total, yes = len(ledger.scored), len(ledger.status), ledger.sample.yes
    text = f"{scored:,} of {total:,} records scored" if scored < total else f"{counted(scored, 'record')} scored"
    return text + (f": {yes:,} YES and {scored - yes:,} NO." if scored else ".")


def record_count(ledger: Ledger) -> str:
    """The counts that add up to the total."""
    left_out = [f"{count:,} {status.title}" for status, count in ledger.counts.items() if status != Status.SCORED]
    text = scored_count(ledger) + (f" Not scored: {listed(left_out, 9)}." if left_out else "")
    return text + (f" The reference stands in on {ledger.filled_count:,}." if ledger.filled_count else "")


def basis(ledger: Ledger) -> str:
    """What a chart rests on."""
    plan = ledger.plan
    parts = [f"{counted(len(ledger.scored), 'record')}, {ledger.sample.yes:,} YES"]
    parts += [f"weighted by {shorten(plan.weight)}"] if plan.weight and ledger.weight is not None else []
    parts += [f"reference: {reference_label(ledger)}" if ledger.reference else "no reference"]
    parts += [f"horizon {plan.horizon}"] if plan.horizon else []
    parts += [f"where {listed(list(short_names(plan.where).values()), 3)}"] if plan.where else []
    return " · ".join(parts)


def strength_of_evidence(ledger: Ledger) -> str:
    return f"{independence(ledger)} {_fragility(ledger)}" if len(ledger.forecasts) > 1 else independence(ledger)


def independence(ledger: Ledger) -> str:
    sample = ledger.sample
    worth = f"{sample.effective_groups:,.0f}"
    if ledger.groups is not None:
        return (
            f"The {counted(len(sample.y), 'record falls', 'records fall')} into {counted(sample.groups, 'group')} by "
            f"{shorten(str(ledger.plan.group))}, worth about {worth} independent, equal ones."
        )
    weighed = f" With their weights they are worth about {worth} equal ones." * (not sample.is_plain)
    return f"No group is set, so the intervals take the {counted(len(sample.y), 'record')} as independent.{weighed}"


def _fragility(ledger: Ledger) -> str:
    unit = "record" if ledger.groups is None else "group"
    if (found := fragility(ledger)) is None:
        return f"No removal of {unit}s would put the second forecast ahead: it does better on none."
    return (
        f"Removing {found.removed:,} of the {counted(ledger.sample.groups, unit)} would put "
        f"{short_name(found.rival, ledger.names)} ahead of {short_name(found.leader, ledger.names)}."
    )


def cautions(ledger: Ledger) -> str:
    """The warnings in a line, each with the forecasts that it is about."""
    about: dict[str, list[str]] = {}
    for finding in findings(ledger):
        if finding.level == "warning":
            names = about.setdefault(TITLES[finding.code], [])
            if finding.forecast:
                names.append(short_name(finding.forecast, ledger.names))
    return " ".join(f"{title} ({listed(names, 2)})." if names else f"{title}." for title, names in about.items())


def full_names(names: Sequence[str]) -> list[str]:
    """A line for each name that a table would shorten: its label, then the whole of it."""
    return [f"{label}: {name}" for name, label in short_names(names, NAME_LENGTH).items() if label != name]
