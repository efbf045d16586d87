import pytest

from brierboard import InputError, Plan, summarise
from brierboard.cli.doubts import with_flags
from brierboard.common.text import flag_name
from brierboard.engine.choices import SUPPORTED, unsupported
from support import CASES, run


@pytest.mark.parametrize("field", sorted(Plan.model_fields.keys() - SUPPORTED))
def test_every_other_choice_is_refused_by_name(field):
    (question,) = unsupported(Plan.model_construct(**{field: _other_than_default(field)}))
    assert flag_name(field) in with_flags(question)


def _other_than_default(field):
    for value in (2, True, 0.5, "1d", "logit", "mean", "dmy", "first", "reference", "platt", "earliest"):
        try:
            return getattr(Plan(**{field: value}), field)
        except InputError:
            continue
    pytest.fail(f"no value fits {field}")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("id,model,outcome,p\n1,a,1,0.9\n1,b,1,0.8\n2,a,0,0.1\n2,b,0,0.3\n", "a row for each forecaster"),
        ("outcome,p_cat,p_dog,p_fox\ncat,0.5,0.3,0.2\ndog,0.1,0.8,0.1\nfox,0.2,0.2,0.6\n", "several classes"),
        ("id,outcome,p,forecast_time,resolved_at\na,1,0.9,2025-01-02,2025-01-01\n", "late forecasts"),
        ("outcome;p\n1;0,9\n0;0,25\n", "decimal commas"),
        ("outcome;pct;weight\n1;90;1.250\n0;25;900\n", "decimal commas"),
        ("outcome,p\n1,90%\n0,25%\n", 'can\'t read "25%"'),
        ("Our forecasts\n\noutcome,p\n1,0.9\n0,0.2\n", "clean CSV"),
    ],
)
def test_layouts_that_an_engine_cannot_score(write, text, said):
    with pytest.raises(InputError, match=said):
        summarise(write(text))


@pytest.mark.parametrize("words", ["score --ledger x.csv", "mistakes --against bold", "score --train train.csv"])
def test_flags_that_need_the_records(words):
    result = run(f"{words} two-classifiers.csv --engine duckdb", CASES)
    assert result.exit_code == 2
    assert "An engine can't follow" in result.stderr
    assert words.split()[1] in result.stderr
