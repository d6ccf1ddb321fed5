import re
from fractions import Fraction
from pathlib import Path

import nbclient
import nbformat
import pytest
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

import trick

NOTEBOOK = Path(__file__).parents[1] / "example.ipynb"


@pytest.fixture(autouse=True)
def _own_profile(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))


@pytest.fixture
def shell():
    shell = InteractiveShell.instance()
    shell.run_line_magic("load_ext", "trick")
    yield shell
    InteractiveShell.clear_instance()


def cell(shell, code, line=""):
    with capture_output() as captured:
        shell.run_cell_magic("trick", line, code)
    return captured


def picture(shell, code):
    [output] = cell(shell, code).outputs
    return output.data["text/html"]


def words(html):
    return " ".join(re.sub("<[^>]*>", " ", html).replace("\ufe0e", "").replace("&ensp;", "").split())


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("[AS, ^10H, Joker]", "A ♠ 10 ♥ Jk ★ 3 cards, top first"),
        ("[[Mage], []]", "Mage Pile 1: 1 card Pile 2: 0 cards"),
        ("odds { choose [1, 2, 2] }", "1 1/3 33.33% 2 2/3 66.67% total 1 100.00% Mean 5/3 ≈ 1.6667"),
        ("[a: [cost: 1/4], b: [cost: 2]]", "cost a 1/4 = 0.25 b 2"),
        (
            "strategy { let a = choose 1..2; decide [Hit, Stay] [a, choose 3..4] == nth a [Hit, Stay] }",
            "Down: a. Across: choose 3..4. 3 4 1 H H 2 S S H Hit S Stay",
        ),
    ],
)
def test_each_shape_is_drawn(shell, code, shown):
    assert words(picture(shell, code)) == shown


def test_bars_are_to_scale(shell):
    assert re.findall(r"width:([\d.]+)px", picture(shell, "odds { choose [1, 2, 2] }")) == ["120.0", "240.0", "0.0"]


def test_a_long_result_says_that_it_is_cut(shell):
    assert words(picture(shell, "1..1000")).endswith("208 1000 cards; the top 208 are shown")
    assert words(picture(shell, "1..500 | map { [n: it] }")).endswith("120 The first 120 of 500 rows")
    many = cell(shell, "1..150 | each { print [AS] }")
    assert (len(many.outputs), many.stdout) == (100, "[AS]\n" * 50)


@pytest.mark.parametrize("code", ["[x]", "[(x): 1/2, y: 1/2]", "[[(x): x]]", "[[x, x]: x]"])
def test_a_name_stays_text(shell, code):
    html = picture(shell, f"let x = '\"><img src=x> & co'; {code}")
    assert "<img" not in html
    assert "&quot;&gt;&lt;img src=x&gt; &amp; co" in html


def test_plain_values_proofs_and_warnings_are_text(shell):
    doubtful = "odds { rank (choose pack) == rank (choose pack) } | len"
    shown = cell(shell, f"1/4; prove {{ choose 1..2 > 0 }}; {doubtful}")
    assert (shown.outputs, shown.stdout) == ([], "1/4  = 0.25\nproved for all 2 cases\n2\n")
    assert shown.stderr.startswith("warning: trick::drawn_twice")


def test_an_estimate_always_has_its_margin_once(shell):
    charted = cell(shell, "simulate 100 { choose 1..2 }")
    assert "An estimate from 100 trials" in charted.outputs[0].data["text/html"]
    assert charted.stdout == ""
    assert cell(shell, "simulate 100 { choose 1..2 } | mean").stdout.count("An estimate from 100 trials") == 1


def test_values_pass_both_ways(shell):
    shell.user_ns.update(sides=4, it="no braces are filled in")
    cell(shell, "let die = 1..sides", "sides")
    shell.run_cell("chance = %trick odds { die | map {it} | choose } | chance 1").raise_error()
    assert shell.user_ns["chance"] == Fraction(1, 4)
    with pytest.raises(UsageError, match="no variable `absent`"):
        cell(shell, "1", "absent")


def test_a_seed_and_a_session_of_ones_own(shell):
    own = shell.user_ns["own"] = trick.Session()
    cell(shell, "let d = shuffle pack", "--session own --seed 3")
    assert own.eval("d") == trick.Session(seed=3).eval("shuffle pack")


def test_an_error_shows_its_report_and_no_traceback(shell):
    with capture_output() as captured:
        result = shell.run_cell("%%trick\npack | sortt")
    assert isinstance(result.error_in_exec, trick.Error)
    assert captured.stdout.strip() == result.error_in_exec.report
    assert result.error_in_exec.place == ("<code>", 2, 8)


def test_a_turn_is_drawn_with_its_cards_and_its_text_stays_text(shell, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda _cursor: "hit")
    html = picture(shell, 'seat [You: human] { show "<b>"; decide [Hit] [hand: [AS 6H], total: 17] }')
    assert words(html).endswith("&lt;b&gt; hand: A ♠ 6 ♥ total: 17 Options: 1) Hit")


def test_the_example_runs_from_top_to_bottom(tmp_path):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    nbclient.NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for each in notebook.cells for output in each.get("outputs", [])]
    pictures = [output.get("data", {}) for output in outputs]
    assert not [output for output in outputs if "trick::" in output.get("text", "")]
    assert any("35673/54145" in each.get("text/html", "") for each in pictures)
    assert any("dataframe" in each.get("text/html", "") for each in pictures)
    assert any("image/png" in each for each in pictures)
