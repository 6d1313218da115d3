"""The town against its paper, as docs/town.md gives it. These seeds were not used for tuning."""

from harness import slow
from lab_support import lab, pick, report

CALIBRATED = ["Bruno to Anne > 2", "Bruno to Clementine > 2", "Anne to Bruno > 2",
              "Clementine to Bruno > 2", "with both", "the women both at or below 0"]
ABSENT = ["instant forgiveness", "stuck walker", "never leaves home", "double interruption",
          "enters a home uninvited", "deed after one's own goodbye", "pleasant leaving",
          "kind deed after a hostile one", "gap with no sub-scene"]


@slow
def test_the_town_matches_its_paper_without_its_defects(tmp_path):
    lab("batch", "town", "--runs=357", "--seed=30001", "--out", tmp_path,
        "--loss=action=0.12,proposal=0.10,conversation=0.23")
    found = report(tmp_path)
    assert found["warnings"] == []
    rates = {row["figure"]: row for row in found["tables"]["rates"]}
    for figure in CALIBRATED:
        assert abs(rates[figure]["percent"] - rates[figure]["reference"]) <= 12, figure
    assert rates["strong asymmetry"]["percent"] < 2
    assert rates["any suspicious sub-scene pair"]["percent"] < 3
    for figure in ABSENT:
        assert rates[figure]["count"] == 0, pick(found["tables"]["outliers"], finding=figure)
