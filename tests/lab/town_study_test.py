"""The town's stories, as `hamlet report` measures them and docs/studies/town.md gives them."""

import json
import re

import pytest
from harness import PATIENCE, ROOT
from lab_support import lab, pick, report

PAPERS_LOSS = "--loss=action=0.12,proposal=0.10,conversation=0.23"
CALIBRATED = ["Bruno to Anne > 2", "Bruno to Clementine > 2", "Anne to Bruno > 2",
              "Clementine to Bruno > 2", "with both", "the women both at or below 0",
              "the women hate each other", "Bruno to Anne < -1", "Bruno to Clementine < -1",
              "Anne to Bruno < -1", "Clementine to Bruno < -1", "weak asymmetry"]
PUBLISHED_ROWS = [
    ("Bruno to Anne > 2", "Anne to Bruno > 2"),
    ("Bruno to Clementine > 2", "Clementine to Bruno > 2"),
    ("with Anne", "with Clementine", "with both"),
    ("Bruno loves neither",),
    ("the women both at or below 0", "the women hate each other"),
    ("Bruno to Anne < -1", "Bruno to Clementine < -1"),
    ("Anne to Bruno < -1", "Clementine to Bruno < -1"),
    ("conflict for Bruno", "conflict for Anne", "conflict for Clementine"),
    ("intimate with Anne", "intimate with Clementine"),
    ("weak asymmetry",)]
DEFECTS = ["instant forgiveness", "stuck walker", "never leaves home", "double interruption",
           "enters a home uninvited", "deed after one's own goodbye", "pleasant leaving",
           "kind deed after a hostile one", "gap with no sub-scene"]
BRANCHES = ["Anne.did.SLAP.Bruno", "Clementine.did.SLAP.Anne", "Bruno.did.EMBRACE.Anne",
            "Bruno.did.propose cinema.Clementine", "Bruno.did.propose park.Anne",
            "Bruno.did.CUDDLE.Emohawk", "Anne.felt.received_item",
            "Clementine.felt.wait_agent_returned", "Clementine.felt.wait_agent_not_returned"]
FORBIDDEN = ["Bruno.did.SLAP.*", "Anne.did.propose home.Bruno", "Anne.did.COMPLIMENT.Clementine",
             "Clementine.did.propose cinema.Bruno"]


def study(folder, runs, *arguments, asked=()):
    """Its tables. Each condition that is asked for becomes a key point of the same name."""
    lab("batch", "town", f"--runs={runs}", "--out", folder, *arguments)
    points = ", ".join(f"'{each}' = '{each}'" for each in asked)
    return report(folder, f"--set=analysis.key_points={{{points}}}")["tables"]


def percents(tables):
    return {row["figure"]: row["percent"] for row in tables["rates"]}


def assert_no_defects(tables):
    for defect in DEFECTS:
        assert percents(tables)[defect] == 0, pick(tables["outliers"], finding=defect)


def test_the_town_branches_by_itself_without_the_papers_defects(tmp_path):
    tables = study(tmp_path, 30, PAPERS_LOSS, asked=BRANCHES + FORBIDDEN)
    assert_no_defects(tables)
    for branch in ["with Anne", "with Clementine", "with both", "conflict for Bruno", *BRANCHES]:
        assert 0 < percents(tables)[branch] < 100, branch
    for deed in FORBIDDEN:
        assert percents(tables)[deed] == 0, deed


@pytest.mark.parametrize("loss", [0, 0.5])
def test_the_town_keeps_its_manners_with_no_loss_and_with_half_lost(loss, tmp_path):
    tables = study(tmp_path, 6, f"--loss={loss}")
    assert_no_defects(tables)
    assert pick(tables["actions"], who="Bruno", action="KISS", whom="Anne")


def test_a_new_character_needs_only_data(tmp_path):
    tables = study(tmp_path, 3, PAPERS_LOSS,
                   "--set=cast.Dan={mind='fsm', start='clementine_door', shown={gender='male'}, "
                   "haunts='clementine_door', attracted_to='female', feelings={Clementine=1}, "
                   "actions=['COMPLIMENT', 'BYE']}")
    assert pick(tables["actions"], who="Clementine", action="COMPLIMENT", whom="Dan")


@pytest.mark.parametrize("defect, settings", [
    ("stuck walker", ["speed=4", "manners.patience=100"]),
    ("never leaves home", ["manners.at_home=900", "cast.Bruno.haunts=cinema"]),
    ("double interruption", ["manners.apart=1"]),
    ("deed after one's own goodbye", ["manners.apart=1"]),
    ("enters a home uninvited",
     ["cast.Clementine.home=lawn", "cast.Bruno.haunts=['clementine_home', 'park']"]),
    ("pleasant leaving", ["appraisal.action_leave_by={desirability=0.3}"]),
    ("instant forgiveness",
     ["feelings.forgiveness=paper", "feelings.weight.anger=-10", "feelings.weight.hate=0"])])
def test_each_defect_is_found_in_a_town_that_has_it(defect, settings, tmp_path):
    spoilt = [f"--set={each}" for each in settings]
    assert any(percents(study(tmp_path, runs, PAPERS_LOSS, *spoilt))[defect] > 0
               for runs in (4, 12, 40))


@pytest.fixture(scope="module")
def published_study(tmp_path_factory):
    """These seeds were not used for tuning."""
    folder = tmp_path_factory.mktemp("paper")
    lab("batch", "town", "--runs=357", "--seed=30001", "--out", folder, PAPERS_LOSS,
        timeout=10 * PATIENCE)
    found = json.loads(lab("report", folder, "--json", timeout=10 * PATIENCE).stdout)
    assert found["warnings"] == []
    return found["tables"]


def test_the_manual_gives_the_figures_that_the_town_does(published_study):
    found = percents(published_study)
    shown = [*(tuple(f"{found[figure]:.0f}%" for figure in row) for row in PUBLISHED_ROWS),
             *((f"{found[figure]:.1f}%",) for figure in ("strong asymmetry",
                                                         "any suspicious sub-scene pair")),
             (f"{found['recovery']:.0f}%", "0")]
    page = (ROOT / "docs/studies/town.md").read_text()
    last_cells = re.findall(r"(?m)\| ([^|]*) \|$", page)
    assert [row for row in shown if "; ".join(row) not in last_cells] == []


def test_the_town_matches_its_paper_without_its_defects(published_study):
    rates = {row["figure"]: row for row in published_study["rates"]}
    for figure in CALIBRATED:
        assert abs(rates[figure]["percent"] - rates[figure]["reference"]) <= 12, figure
    assert rates["strong asymmetry"]["percent"] < 10
    assert 5 < rates["recovery"]["percent"] < 15
    assert rates["any suspicious sub-scene pair"]["percent"] < 3
    assert_no_defects(published_study)
