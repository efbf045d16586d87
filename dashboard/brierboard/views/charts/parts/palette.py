"""Which colour and dash each forecast and baseline is drawn in."""

from collections.abc import Iterable, Mapping

import altair as alt

from brierboard.common.caching import memo
from brierboard.evaluation.analysis import ranked_forecasts
from brierboard.evaluation.results import Results
from brierboard.views.charts.parts.common import MOST_SHOWN, Style, legend_labels
from brierboard.views.charts.parts.labels import LEGEND_LENGTH
from brierboard.views.names import labels_of

# Far apart, and from the grey, with each kind of colour-blindness, the first four most of all. Each reads on white and
# on black. The tests measure both.
COLOURS = ("#3f5ecb", "#d9a30d", "#ad3d60", "#56c172", "#7698fd", "#be3506", "#843eff", "#8a7c3b")
GREY = "#808893"  # baselines, guides and notes
FAINT = "#a9bfd6"  # forecasts with no colour of their own
YES_COLOUR = "#b5484f"
NO_COLOUR = "#4f9aa3"
_DASHES = ((6, 3), (2, 2), (8, 2, 2, 2))


@memo()
def colours(results: Results) -> dict[str, str]:
    """Each forecast's colour. They follow the files' order, so that a filter changes none.

    With many forecasts, only the best few get one.
    """
    lineup = results.lineup
    names = list(lineup.read)
    if lineup.recalibrated:
        names += [f"{name} ({results.plan.recalibrate})" for name in lineup.read]
    if len(names) > MOST_SHOWN:
        best = ranked_forecasts(results)[:MOST_SHOWN]
        names = [name for name in lineup.forecasts if name in best]
    return dict(zip(names, COLOURS, strict=False))


def colour_of(results: Results, name: str) -> str:
    """The colour of any forecast or baseline."""
    if name not in results.lineup.forecasts:
        return GREY
    return colours(results).get(name, FAINT)


def styles(results: Results, names: Iterable[str]) -> dict[str, Style]:
    """A legend for these names. Baselines are grey, and told apart by their dashes."""
    names = list(names)
    drawn = _colours_among(results, names)
    found: dict[str, Style] = {}
    labels = labels_of(results, LEGEND_LENGTH)
    for name in names:
        greys = sum(style.colour == GREY for style in found.values())
        if name in drawn:
            found[name] = Style(drawn[name], label=labels.get(name))
        else:
            found[name] = Style(GREY, _DASHES[greys % len(_DASHES)], label=labels.get(name))
    return found


def _colours_among(results: Results, names: list[str]) -> dict[str, str]:
    """The colours of forecasts that are drawn together. One with none of its own borrows one that they leave free."""
    own = {name: colour for name, colour in colours(results).items() if name in names}
    without = [name for name in results.lineup.forecasts if name in names and name not in own]
    free = [colour for colour in COLOURS if colour not in own.values()]
    return own | dict(zip(without, free, strict=False))


def colour_channel(legend: Mapping[str, Style], column: str = "series") -> alt.Color:
    """Colour by a column that holds the legend's labels."""
    scale = {"domain": list(legend_labels(legend).values()), "range": [style.colour for style in legend.values()]}
    return alt.Color(f"{column}:N", scale=scale, title=None)


def fixed_colour() -> alt.Color:
    """Colour by the data's `colour` column, which holds the colours themselves."""
    return alt.Color("colour:N", scale=None)
