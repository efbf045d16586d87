"""Every case in cases/cases.toml, whose header says how they are matched."""

import tomllib

import pytest

from support import CASES, run, strict_json

ALL = tomllib.loads((CASES / "cases.toml").read_text("utf-8"))["case"]
IDS = [f"{case['part']}: {case['why']}" for case in ALL]
NOT_OUTPUT = {
    "part", "why", "run", "exit", "findings", "no_findings", "verdicts", "no_verdicts", "or_refused", "tolerance",
}  # fmt: skip


def assert_matches(got, wanted, tolerance):
    if isinstance(wanted, dict):
        for key, value in wanted.items():
            if key == "excluded":
                assert got[key] == value
            else:
                assert_matches(got[key], value, tolerance)
    elif isinstance(wanted, list) and wanted and isinstance(wanted[0], dict) and "name" in wanted[0]:
        assert_matches(by_name(got), by_name(wanted), tolerance)
    elif isinstance(wanted, list):
        assert len(got) == len(wanted)
        for one, other in zip(got, wanted, strict=True):
            assert_matches(one, other, tolerance)
    elif isinstance(wanted, float):
        assert got == pytest.approx(wanted, abs=tolerance)
    else:
        assert got == (None if wanted == "null" else wanted)


def by_name(rows):
    return {row["name"]: row for row in rows}


VIEWS = {
    "scores": lambda out, _: by_name(out["scores"]),
    "coverage": lambda out, _: by_name(out["coverage"]),
    "segments": lambda out, _: by_name(out["segments"]),
    "by_class": lambda out, _: by_name(out["by_class"]),
    "standings": lambda out, _: by_name(out["standings"]),
    "calibration": lambda out, _: by_name(out["forecasts"]),
    "forecasts": lambda out, _: [row["name"] for row in out["scores"] if row["kind"] == "forecast"],
    "forecast_count": lambda out, _: sum(row["kind"] == "forecast" for row in out["scores"]),
    "bins": lambda out, _: {
        each["name"]: {key: [row[key] for row in each["bins"]] for key in each["bins"][0]} for each in out["forecasts"]
    },
    "comparisons": lambda out, wanted: [
        row for pair in wanted for row in out["comparisons"] if (row["a"], row["b"]) == (pair["a"], pair["b"])
    ],
}


def assert_refused(result, parts):
    assert (result.exit_code, result.stdout) == (2, "")
    assert [part for part in parts if part not in result.stderr] == [], result.stderr


@pytest.mark.parametrize("case", ALL, ids=IDS)
def test_case(case):
    result = run(case["run"] + " --json")
    if "refused" in case or ("or_refused" in case and result.exit_code == 2):
        assert_refused(result, case.get("refused") or case["or_refused"])
        return
    assert (result.exit_code, result.stderr) == (case.get("exit", 0), "")
    out = strict_json(result.stdout)
    found = {finding["code"] for finding in out["findings"]}
    assert found >= set(case.get("findings", []))
    assert not found & set(case.get("no_findings", []))
    verdicts = {each["verdict"] for each in out.get("comparisons", [])}
    assert verdicts >= set(case.get("verdicts", []))
    assert not verdicts & set(case.get("no_verdicts", []))
    for key in case.keys() - NOT_OUTPUT:
        got = VIEWS[key](out, case[key]) if key in VIEWS else out[key]
        assert_matches(got, case[key], case.get("tolerance", 1e-6))


@pytest.mark.parametrize("case", [case for case in ALL if "refused" not in case], ids=lambda case: case["why"])
@pytest.mark.slow
def test_case_also_prints_as_text(case):
    result = run(case["run"])
    if "or_refused" in case and result.exit_code == 2:
        assert_refused(result, case["or_refused"])
        return
    assert (result.exit_code, result.stderr) == (case.get("exit", 0), "")
    assert ("ranked" if case["run"].startswith("standings") else "scored") in result.stdout
    assert "nan" not in result.stdout.lower().split()
