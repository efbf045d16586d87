"""The workspaces that a server holds."""

from pytest import approx

from brierboard.workspace import store
from brierboard.workspace.workspace import Work
from workspaces import PAIR, case, shown


def test_the_store_is_bounded_in_age_and_number(monkeypatch):
    now = [0]
    held = store.Store(lambda: now[0])
    monkeypatch.setattr(store, "MOST_WORKSPACES", 2)
    monkeypatch.setattr(store, "WITH_RESULTS", 1)
    tokens = [held.create(Work((case("two-classifiers.csv"),))) for _ in range(3)]
    ledgers = [held.get(token).attempt.analysis.results.ledger for token in tokens]
    for _ in range(5):
        held.create()
    held.sweep()
    assert held.get(tokens[0]) is held.get("made up") is None
    assert shown(held.get(tokens[1])) == approx(PAIR)
    assert [held.get(tokens[at]).attempt.analysis.results.ledger is ledgers[at] for at in (1, 2)] == [False, True]
    now[0] += store.IDLE_SECONDS + 1
    assert held.get(tokens[2]) is None
