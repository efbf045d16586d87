"""The verdict and its basis, in plain words. These are plain text: whoever shows them must escape them."""

from collections.abc import Sequence

from brierboard.codes import FINDINGS
from brierboard.common.text import counted, listed, percent, score_text, short_names, shorten
from brierboard.dataset.status import Status
from brierboard.evaluation.analysis import Analysis, ranked_forecasts, reference_totals, score_of
from brierboard.evaluation.comparisons import Comparison, between, fragility
from brierboard.evaluation.findings import findings
from brierboard.evaluation.in_memory.results import LedgerResults, has_records
from brierboard.evaluation.results import Results
from brierboard.evaluation.scores import scores
from brierboard.plan import Plan
from brierboard.scoring.pair_sums import ENOUGH_GROUPS
from brierboard.scoring.paired import Paired
from brierboard.views.names import (
    NAME_LENGTH,
    all_names,
    differing_parts,
    forecast_labels,
    label_of,
    labels_of,
    shared_part,
)
from brierboard.views.wording import BINARY, Wording, in_sentence, outcomes_phrase, record_noun, records_phrase, wording

TOO_FEW_EVENTS = "too few independent events"
NO_BAR = f"A dot with no bar has {TOO_FEW_EVENTS} for an interval."
NO_BRACKETS = f"A figure with no brackets has {TOO_FEW_EVENTS} for an interval."
_REFERENCE_CAUTIONS = {"constant": " (assumed known beforehand)", "hindsight": " (uses the answers)"}


def headline(analysis: Analysis) -> str:
    """The answer: whether the forecast that scores best is really better."""
    results = analysis.results
    if not results.counts.scored:
        return "No ranking: these forecasts have no record in common."
    leader, *others = ranked_forecasts(results)
    if len(others) > 1:
        return _naming_group(results, _against_many(results, leader, others))
    rival = others[0] if others else results.lineup.reference
    if rival is None or rival == leader:
        name = label_of(results, leader)
        return f"{name} has a {in_sentence(wording(results).score_in_full)} of {score_text(score_of(results, leader))}."
    return _naming_group(results, verdict(results, between(results, leader, rival)))


def _naming_group(results: Results, sentence: str) -> str:
    by = results.data.guessed_group
    return f"{sentence.removesuffix('.')} (grouped by {by})." if by else sentence


def _against_many(results: Results, leader: str, others: list[str]) -> str:
    labels = labels_of(results)
    compared = [between(results, leader, other) for other in others]
    undecided = [each for each in compared if each.result.verdict != "better"]
    if not undecided:
        how_many = "both" if len(others) == 2 else f"all {len(others)}"
        return f"{labels[leader]} is better than {how_many} other forecasts."
    if undecided[0].result.verdict != "no-clear-difference":
        return verdict(results, undecided[0])
    rivals = listed([labels[each.b] for each in undecided], 3, "or")
    return f"{labels[leader]} scores best, but with no clear difference from {rivals}."


def verdict(results: Results, comparison: Comparison) -> str:
    """The verdict on two forecasts, as a sentence."""
    a = label_of(results, comparison.a)
    b = label_of(results, comparison.b)
    result = comparison.result
    if result.verdict == "better":
        return f"{a} is better than {b}."
    if result.verdict == "identical":
        return f"{a} and {b} give the same probabilities."
    if results.needs_group:
        return f"{a} scores better than {b}, but there is no verdict: {shortage(results, result)}."
    if result.verdict == "too-little-evidence":
        return f"Too little evidence to {wording(results).unjudged.format(a=a, b=b)}: {shortage(results, result)}."
    if result.borderline:
        return f"No clear difference between {a} and {b}, though it is borderline."
    return f"No clear difference between {a} and {b}."


def verdict_words(result: Paired) -> str:
    """A verdict, short enough for a table's cell."""
    if result.verdict == "better":
        return "Better" if result.difference < 0 else "Worse"
    return "Borderline" if result.borderline else result.verdict.replace("-", " ").capitalize()


def shortage(results: Results, result: Paired) -> str:
    """What a comparison has too few of, to end a sentence with."""
    what, count = result.shortage or ("errors", 0)
    unit = _unit(results)
    if what == "grouping":
        return "no group was named or turned off"
    if what == "groups":
        return f"only {counted(count, unit)}"
    if what == "errors":
        return f"an interval needs errors in at least two {unit}s"
    if what == "misses":
        how_many = f"only {count}" if count else "none"
        return f"{how_many} of the {unit}s took either by surprise"
    if what == "uncommon":
        how_many = f"only {counted(count, unit)}" if count else f"no {unit}"
        return f"{how_many} had any outcome but the commonest"
    outcome = what.upper()
    if not results.data.has_own_outcomes:
        return _scarce_outcome(results, outcome, count)
    held = f"has {_scarce_outcome(results, outcome, count)}" if count else f"never has a {outcome}"
    return f"one of them {held}, and it takes {ENOUGH_GROUPS} to judge its probabilities"


def _scarce_outcome(results: Results, outcome: str, count: int) -> str:
    if not count:
        return f"there is no {outcome}"
    if results.counts.is_grouped:
        return f"only {counted(count, _unit(results))} with a {outcome}"
    return f"only {count} {outcome}"


def grouped_by(results: Results) -> str | None:
    """The group that was named or guessed."""
    return results.plan.group or results.data.guessed_group


def _unit(results: Results) -> str:
    """What the intervals take as independent."""
    if results.counts.questions is not None and not grouped_by(results):
        return "question"
    return "group" if results.counts.is_grouped else "record"


def standing(analysis: Analysis) -> str:
    """The leader's score, beside what gives it scale."""
    results = analysis.results
    lineup = results.lineup
    if not results.counts.scored:
        return "Each is scored on its own records below. Choose fewer forecasts to compare them."
    best = ranked_forecasts(results)[:2]
    if len(best) > 1 or lineup.reference:
        scored = [_with_score(analysis, name) for name in best]
        opening = f"{wording(results).score_in_full}, where lower is better: {listed(scored)}."
    else:
        opening = "Lower is better."
    if lineup.reference is None or lineup.reference == best[0]:
        return f"{opening} {_best_constant(results, best[0])}"
    return f"{opening} {_against_reference(analysis, best[0], lineup.reference)}"


def _with_score(analysis: Analysis, name: str) -> str:
    """A forecast's name and score, and its YES rate where that is its own."""
    own = scores(analysis)[name]
    text = f"{label_of(analysis.results, name)} {score_text(own.score)}"
    return text if own.yes_rate is None else f"{text} (YES rate {percent(own.yes_rate)})"


def _best_constant(results: Results, leader: str) -> str:
    """What saying the same for every record would score, at best."""
    lineup = results.lineup
    score = score_text(results.totals(lineup.best_constant, leader).score)
    saying = wording(results).hindsight
    if lineup.hindsight is None:
        return f"Giving each of a record's classes an equal chance would score {score}."
    if results.data.has_classes:
        return f"{saying} would in hindsight score {score}."
    if results.data.has_own_outcomes:
        rate = percent(results.tally(leader).rate)
        return f"{saying}, {rate}, {label_of(results, leader)} would in hindsight score {score}."
    return f"{saying}, {percent(results.counts.rate)}, would in hindsight score {score}."


def _against_reference(analysis: Analysis, name: str, reference: str) -> str:
    results = analysis.results
    own = scores(analysis)[name]
    totals = reference_totals(results, name)
    text = f"The reference, {reference_label(results)}, scores {score_text(totals.score if totals else None)}"
    if reference not in results.lineup.names:
        text += f" on the outcomes of {label_of(results, name)}"
    if own.skill is None:
        return f"{text}, so skill is undefined."
    text += f", so {label_of(results, name)} has skill {own.skill:+z.3f}"
    if results.needs_group:
        return f"{text}."
    if between(results, name, reference).result.verdict == "too-little-evidence":
        return f"{text}, on too little evidence to rely on."
    if own.skill_low is None:
        return f"{text}, with {TOO_FEW_EVENTS} for an interval."
    return f"{text} (95% interval {interval(own.skill_low, own.skill_high, '+z.3f')})."


def difference(comparison: Comparison, among: Sequence[str] = (), words: Wording = BINARY) -> str:
    """The size of a lead. `among` holds the names that the leader's must be told from."""
    leader = forecast_labels(among, others=[comparison.a, comparison.b])[comparison.a]
    result = comparison.result
    text = f"{leader} is ahead by {score_text(abs(result.difference))} in {words.score}"
    if result.trusted_interval is None or result.p is None:
        return f"{text}, with {TOO_FEW_EVENTS} for an interval."
    low, high = result.trusted_interval
    return f"{text} (95% interval {interval(-high, -low)}; p {p_value(result.p, '= ')})."


def interval(low: float | None, high: float | None, style: str | None = None) -> str:
    """Two ends in words. `style` is a format for skill, which has no lower bound."""
    if low is None or high is None:
        return "none"
    return f"{_end(low, style)} to {_end(high, style)}"


def _end(value: float, style: str | None) -> str:
    if style is None:
        return score_text(value)
    return "under -10" if value < -10 else format(value, style)


def p_value(p: float | None, equals: str = "") -> str:
    """A p-value in words. `equals` goes before an exact figure."""
    if p is None:
        return "undefined"
    return "< 0.001" if p < 0.001 else f"{equals}{p:.3f}"


def reference_label(results: Results) -> str:
    """The reference's name, with any caution that its kind calls for."""
    lineup = results.lineup
    if lineup.reference is None:
        return "none"
    label = label_of(results, lineup.reference)
    if baseline := lineup.baselines.get(lineup.reference):
        label += _REFERENCE_CAUTIONS.get(baseline.kind, "")
    return label


def scored_count(results: Results) -> str:
    """How many records were scored, and how many of them were YES."""
    counts = results.counts
    text = f"{_some_of(counts.scored, counts.total, record_noun(results))} scored"
    if counts.questions is not None and counts.all_questions is not None:
        text += f", from {_some_of(counts.questions, counts.all_questions, 'question')}"
    if not counts.scored:
        return f"{text}."
    if counts.yes is None:
        return f"{text}, {_holding(results)}."
    if counts.questions is not None:
        return f"{text}: {counted(counts.yes, 'YES moment')} and {counts.no:,} NO."
    return f"{text}: {counts.yes:,} YES and {counts.no:,} NO."


def _some_of(some: int, total: int, noun: str) -> str:
    return f"{some:,} of {total:,} {noun}s" if some < total else counted(some, noun)


def _holding(results: Results) -> str:
    phrase = outcomes_phrase(results)
    return f"in {phrase}" if results.data.has_shared_classes else phrase


def shared_records(results: Results) -> str:
    """How many records the forecasts share, and which one costs the most of them. Empty for a single forecast."""
    rows = [each for each in results.coverage() if each.name not in results.lineup.recalibrated]
    if len(rows) < 2 or results.counts.filled:
        return ""
    text = f"The {len(rows)} forecasts share {counted(results.counts.scored, record_noun(results))}."
    most = max(each.costs for each in rows)
    if not most:
        is_even = all(each.records == results.counts.scored for each in rows)
        return text if is_even else f"{text} Leaving out any one forecast would add none."
    labels = labels_of(results)
    costly = listed([labels[each.name] for each in rows if each.costs == most], 3, "or")
    return f"{text} Leaving out {costly} would add the most: the rest would share {most:,} more."


def top_choice_note(results: Results) -> str:
    """What reliability shows for classes, and how to see one class. Empty for other outcomes."""
    return wording(results).view_note


def record_count(results: Results) -> str:
    """The counts that add up to the total."""
    counts = results.counts
    text = scored_count(results)
    left_out = [f"{count:,} {status.title}" for status, count in counts.by_status.items() if status != Status.SCORED]
    if left_out:
        text += f" Not scored: {listed(left_out, 9)}."
    if counts.filled:
        text += f" The reference stands in on {counts.filled:,}."
    if weighted := weighting(results):
        text += f" The figures are {weighted}."
    return text


def basis(results: Results) -> str:
    """What a chart rests on."""
    counts = results.counts
    parts = [records_phrase(results, counts.scored, counts.yes)]
    if counts.censored:
        parts.append(f"{counts.censored:,} censored")
    return " · ".join(filter(None, [*parts, weighting(results), conditions(results)]))


def conditions(results: Results) -> str:
    """The rest of the basis: the window, the reference, the filters and the like."""
    plan = results.plan
    parts = []
    if results.counts.questions is not None:
        parts.append(f"{counted(results.counts.questions, 'question')}, every {plan.every}")
    if results.data.is_binary_view:
        parts.append(f"YES means {shorten(results.data.event)}")
    if plan.follow_up:
        parts.append(f"by {plan.within:g} in {shorten(plan.follow_up)}")
    parts.append(f"reference: {reference_label(results)}" if results.lineup.reference else "no reference")
    if plan.horizon:
        parts.append(f"horizon {plan.horizon}")
    if plan.where:
        filters = list(short_names(plan.where).values())
        parts.append(f"where {listed(filters, 3)}")
    if shared := shared_part(all_names(results)):
        parts.append(f"names are short for {shorten(shared, 120)}")
    return " · ".join(parts)


def weighting(results: Results) -> str:
    """Such as "weighted for censoring". Empty where every record counts the same."""
    return planned_weighting(results.plan) if results.counts.is_weighted else ""


def planned_weighting(plan: Plan) -> str:
    ways = [f"by {shorten(plan.weight)}"] if plan.weight else []
    if plan.follow_up:
        ways.append("for censoring")
    if plan.prevalence:
        ways.append(f"to a prevalence of {percent(plan.prevalence)}")
    return f"weighted {listed(ways)}" if ways else ""


def strength_of_evidence(results: Results) -> str:
    """What the intervals assume and, where the records are at hand, how few of them the lead rests on."""
    parts = [independence(results)]
    if len(results.lineup.forecasts) > 1 and has_records(results):
        parts.append(_fragility(results))
    return " ".join(parts)


def independence(results: Results) -> str:
    """What the intervals take as independent, and how many equal records that is worth."""
    counts = results.counts
    worth = f"{counts.effective_groups:,.0f}"
    if counts.is_grouped:
        noun = record_noun(results)
        by = f" by {shorten(group)}" if (group := grouped_by(results)) else ""
        return (
            f"The {counted(counts.scored, f'{noun} falls', f'{noun}s fall')} into "
            f"{counted(counts.groups, _unit(results))}{by}, worth about {worth} independent, equal ones."
        )
    text = f"No group is set, so the intervals take the {counted(counts.scored, 'record')} as independent."
    if not counts.is_plain:
        text += f" With their weights they are worth about {worth} equal ones."
    return text


def _fragility(results: LedgerResults) -> str:
    unit = _unit(results)
    if (found := fragility(results)) is None:
        return f"No removal of {unit}s would put the second forecast ahead: it does better on none."
    return (
        f"Removing {found.removed:,} of the {counted(results.counts.groups, unit)} would put "
        f"{label_of(results, found.rival)} ahead of {label_of(results, found.leader)}."
    )


def cautions(results: Results) -> str:
    """The warnings in a line, each with the forecasts that it is about."""
    about: dict[str, list[str]] = {}
    for finding in findings(results):
        if finding.severity == "warning":
            names = about.setdefault(FINDINGS[finding.code], [])
            if finding.forecast:
                names.append(label_of(results, finding.forecast))
    return " ".join(f"{title} ({listed(names, 2)})." if names else f"{title}." for title, names in about.items())


def full_names(names: Sequence[str]) -> list[str]:
    """A line for each name that a table cuts by more than what all of them share: its label, then the whole of it."""
    parts, _ = differing_parts(names)
    return [f"{label}: {name}" for name, label in forecast_labels(names, NAME_LENGTH).items() if label != parts[name]]
