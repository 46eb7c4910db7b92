import json
import math

from pytest import approx

from worker.commands.inspect import main


def buildup(tmp_path):
    rows = "".join(f"{t / 10},{3000 + 50 * math.log1p(t):.2f}\n" for t in range(200))
    (tmp_path / "test.csv").write_text(f"Time (h),[bold]Pressure\n{rows}")
    return str(tmp_path / "test.csv")


def test_each_file_gets_a_line_and_a_bad_one_does_not_stop_the_rest(tmp_path, capsys):
    (tmp_path / "empty.csv").touch()
    assert main(["--json", str(tmp_path / "empty.csv"), str(tmp_path / "absent.csv"), buildup(tmp_path)]) == 1
    empty, absent, good = map(json.loads, capsys.readouterr().out.splitlines())
    assert ("empty" in empty["error"], set(absent)) == (True, {"file", "error"})
    assert (good["kind"], good["rows"], good["duration_h"]) == ("gauge", 200, approx(19.9))
    assert good["columns"][0] == {"name": "Time (h)", "role": "time", "unit": "h"}
    assert [(period["kind"], period["start_h"]) for period in good["periods"]] == [
        ("buildup", approx(0, abs=0.01))
    ]


def test_a_question_is_no_error_and_the_toml_answers_it(tmp_path, capsys):
    assert main([buildup(tmp_path)]) == 0
    assert "pressure_unit" in capsys.readouterr().out
    (tmp_path / "test.toml").write_text('pressure_unit = "psia"')
    main([buildup(tmp_path)])
    shown = capsys.readouterr().out
    assert "pressure_unit" not in shown
    assert "[bold]Pressure" in shown
