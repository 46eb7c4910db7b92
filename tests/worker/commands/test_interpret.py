import json
from datetime import datetime

import pytest

from ml.welltest.demo import demo_records
from worker.commands.interpret import main

RECORD = demo_records()[1]  # 45 mD and a skin of 9, shut in at 27 h
INPUTS = "\n".join(f"{name} = {json.dumps(value)}" for name, value in RECORD.inputs.items())


@pytest.fixture
def gauge_file(tmp_path):
    def write(text=RECORD.text, inputs=INPUTS):
        (tmp_path / "well.csv").write_text(text)
        (tmp_path / "well.toml").write_text(inputs)
        return str(tmp_path / "well.csv")

    return write


def run(capsys, *files):
    status = main([*files, "--json"])
    return status, *map(json.loads, capsys.readouterr().out.splitlines())


def rewritten(header, time):
    return "\n".join([header, *(f"{time(row[:19])}{row[19:]}" for row in RECORD.text.splitlines()[1:])])


def test_json_has_the_documented_shape(gauge_file, capsys):
    status, result = run(capsys, gauge_file())
    drawdown, buildup = result["tests"]
    assert (status, drawdown["kind"], buildup["kind"], buildup["start_h"]) == (0, "drawdown", "buildup", 27)
    assert (buildup["verdict"], buildup["paper_class"]) == ("matched", None)
    best, _second, _third, *_ = buildup["candidates"]
    assert (best["well"], best["reservoir"], best["boundary"]) == ("vertical", "homogeneous", "infinite")
    permeability = best["parameters"]["permeability_md"]
    assert permeability["low"] < permeability["value"] == pytest.approx(45, rel=0.02)
    assert permeability["value"] < permeability["high"]


def test_a_person_reads_it_in_the_files_own_units(gauge_file, capsys):
    assert main([gauge_file()]) == 0
    printed = capsys.readouterr().out
    assert "Buildup from 27.000 h to 63.000 h: matched" in printed
    assert "mD.ft" in printed


def test_a_file_with_no_test_is_an_error_and_the_others_still_run(gauge_file, tmp_path, capsys):
    flat = tmp_path / "flat.csv"
    flat.write_text("time (h),pressure (psia)\n" + "".join(f"{hour},3000\n" for hour in range(50)))
    status, first, second = run(capsys, str(flat), gauge_file())
    assert (status, set(first), len(second["tests"])) == (1, {"file", "error"}, 2)
    assert "no test in this file" in first["error"]


def test_with_the_pressure_unit_open_the_model_is_named_but_not_the_permeability(gauge_file, capsys):
    status, result = run(capsys, gauge_file(RECORD.text.replace(" (psia)", "")))
    best = result["tests"][-1]["candidates"][0]
    assert (status, best["reservoir"], best["parameters"]) == (0, "homogeneous", {})
    assert "pressure_unit" in result["questions"][0]


def test_with_the_time_unit_open_no_time_is_reported(gauge_file, capsys):
    origin = datetime.fromisoformat(RECORD.text.splitlines()[1][:19])
    text = rewritten(
        "time,pressure (psia)", lambda at: (datetime.fromisoformat(at) - origin).total_seconds() / 60
    )
    status, result = run(capsys, gauge_file(text))
    buildup = result["tests"][-1]
    assert (status, buildup["kind"], buildup["start_h"]) == (0, "buildup", None)
    assert set(buildup["candidates"][0]["parameters"]) == {"extrapolated_pressure_mpa"}


@pytest.mark.parametrize(("dated", "tests"), [(False, 1), (True, 0)])
def test_an_open_date_order_holds_the_result_back_only_where_it_matters(gauge_file, capsys, dated, tests):
    one_day = "\n".join(
        line
        for line in RECORD.text.splitlines()
        if not line.startswith(("2026-09-22", "2026-09-23", "2026-09-24"))
    )
    inputs = 'rates = [["2026-03-04T11:15:00", "620 stb/d"]]' if dated else ""
    status, result = run(capsys, gauge_file(one_day.replace("2026-09-21", "03/04/2026"), inputs))
    assert (status, len(result["tests"])) == (0, tests)


def test_with_two_gauges_in_the_file_nothing_is_reported_but_the_question(gauge_file, capsys):
    rows = [f"{row},{float(row[20:]) - 12:.3f}" for row in RECORD.text.splitlines()[1:]]
    text = "\n".join(["Date,Pressure A (psia),Pressure B (psia)", *rows])
    status, result = run(capsys, gauge_file(text))
    assert (status, result["tests"]) == (0, [])
    assert "pressure_column" in result["questions"][0]


def test_a_file_of_another_kind_is_named_for_what_it_is(gauge_file, capsys):
    status, result = run(capsys, gauge_file("time (h),rate (stb/d)\n0,100\n5,200\n9,0\n", ""))
    assert (status, "rate history" in result["error"]) == (1, True)
