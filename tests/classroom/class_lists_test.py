"""Class lists as schools have them, and who is who when they change."""

from pathlib import Path

import pytest
from class_server import Refused, code_of, rows_in, serve_class
from harness import HAMLET, run

CANVAS = '''Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (4711),Final Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Müller, Zoë",501,00123,zmuller,10B,7.00,70
"Lee, Ada",502,00124,alee,10B,,
"Lee, Ada",503,00125,alee2,10C,,
"Student, Test",599,,9f2c,10B,,
'''
LISTS = {
    "canvas": (CANVAS, ["Müller, Zoë", "Lee, Ada", "Lee, Ada (2)"]),
    "moodle": ('"First name","Last name","ID number",Institution,"Email address","Course total"\n'
               "Zoë,Müller,1001,,zm@school.example,-\nAda,Lee,,,al@school.example,-\n",
               ["Zoë Müller", "Ada Lee"]),
    "google": ("Last Name,First Name,Email Address,Essay\nDate,,,1 Sep\nPoints,,,100\n"
               "Müller,Zoë,zm@school.example,80\n", ["Zoë Müller"]),
    "birthdays": ("Student ID,Last name,First name,Date of birth,Class\n"
                  "1001,Müller,Zoë,2010-03-04,10B\n", ["Zoë Müller"]),
    "title": ("Students\nClass:;10B\n;;\nNAME;E-Mail;\nAda;a@b.example;\n;;\n", ["Ada"]),
    "pasted": ("#\tVorname\tName\n1\tZoë\tMüller\n2\tAda\tAdams\n", ["Zoë Müller", "Ada Adams"]),
    "surname": ("Name,Surname,Email\nAda,King,a@b.example\nBen Ng,Ng,b@b.example\nTotal: 2,,\n",
                ["Ada King", "Ben Ng"]),
    "titled": ("Period 3 Computing\n\nAda\nBen\nLatecomers:\nCy\n", ["Ada", "Ben", "Cy"]),
    "full name": ("Full name\nAda Lee\n# left in May\nBen\n", ["Ada Lee", "Ben"]),
    "two columns": ("name,class\nAda,10B\n", ["Ada"]),
    "numbered": ("1. Ada\n2) Ben\n- Cy\nStudent 4\n", ["Ada", "Ben", "Cy", "Student 4"]),
    "plain": ('"O\'Neill, Mary Ann"\nKing, Jo\nZoe\u0308;\nअनन्या\nAda\nada\n',
              ["O'Neill, Mary Ann", "King, Jo", "Zoë", "अनन्या", "Ada", "ada (2)"]),
}


@pytest.mark.parametrize("text, names", LISTS.values(), ids=LISTS)
def test_a_list_gives_its_students_and_no_others(text, names):
    Path("list.csv").write_text(text, "utf-16" if "\t" in text else "utf-8")
    with serve_class("list.csv", names=()) as room:
        assert list(room.slips) == names


def test_what_is_ambiguous_names_its_line_and_columns_and_adds_nobody():
    with serve_class(names=()) as room:
        for text, words in [
            ("Ann\n1001,Müller,Zoë\n", r":2: .*'1001', 'Müller', 'Zoë', and no heading"),
            ("Ann,ann@school.example", "no heading"),
            ("ann@school.example", "classmates would see"),
            ("Name,Student,ID\nAnn,Ben,1", ":1: the columns 'Name', 'Student' could each be"),
            ("ID,Email,Group\n1,a@b.example,x", "none of the columns 'ID', 'Email', 'Group'"),
            ("Name,ID\nAnn,1\nBen,1", ":3: 'Ben' has the 'ID' '1', as 'Ann' on line 2"),
            ("Name,ID\nLee, Ann,1", ":2: this has more cells"),
            ("Name,ID\n,1", ":2: the name is empty"),
            ('Name,ID\n"Ann,1\nBen,2', ":2: a quote is never closed"),
            ("M\ufffdller", "not UTF-8"),
            ("Name\n", "lists nobody"),
            ("\n".join(f"S{n}" for n in range(501)), ":501: a class has at most 500"),
        ]:
            with pytest.raises(Refused, match="400 the list.*" + words):
                room.teacher.post("students", list=text)
        assert room.slips == {}


def test_a_bad_file_names_its_line_and_makes_no_folder():
    Path("names.txt").write_bytes("Ann\nMüller\n".encode("cp1252"))
    refused = run(HAMLET, "class", "names.txt")
    assert refused.returncode == 2 and "names.txt:2: this is not UTF-8" in refused.stderr
    assert not Path("class").exists()


def test_an_id_carries_a_student_through_a_new_name_and_into_the_gradebook():
    Path("list.csv").write_text(CANVAS)
    with serve_class("list.csv", names=()) as room:
        second = room["Lee, Ada (2)"]
        second.run(2, code_of(2), "hand-in")
    # As a spreadsheet saves it: in another order, and without the noughts.
    Path("list.csv").write_text("Student;SIS User ID\n=Park, Ada;125\nLee, Ada;124\nNew;9\n")
    with serve_class("list.csv", names=()) as room:
        assert room["=Park, Ada"].token == second.token
        marks = [(row["Student"], row["ID"], row["Section"], row["02-steer handed in"])
                 for row in room.gradebook()]
    assert marks == [("Müller, Zoë", "501", "10B", ""), ("Lee, Ada", "502", "10B", ""),
                     ("'=Park, Ada", "503", "10C", "10"), ("New", "", "", "")]
    assert "still in the class: Müller, Zoë" in Path("class.log").read_text()
    assert rows_in(Path("class/tokens.csv").read_text())[2] == {"name": "Park_Ada",
                                                                "token": second.token}
    assert rows_in(Path("class/marks-02-steer.csv").read_text())[2]["student"] == "Park_Ada"


def test_a_name_from_the_page_outlasts_the_old_list_and_latecomers_stay():
    with serve_class(names=("Anm", "Ben")) as room:
        token = room["Anm"].token
        room.order("Anm", "rename", name="Ann")
        assert room.teacher.post("students", list="Cy\nBen")["added"] == ["Cy"]
        assert room["Cy"].get("class")["me"]["name"] == "Cy"
    with serve_class(names=("Anm", "Ben")) as room:
        assert list(room.slips) == ["Ann", "Ben", "Cy"] and room["Ann"].token == token
        assert Path("class.log").read_text() == ""
        assert room.order("Cy", "rename", name="Ben") == {"has_namesake": True}
        room.order("Cy", "rename", name="Ben", replaces=False)
        assert list(room.slips) == ["Ann", "Ben", "Ben (2)"]


def test_no_guess_gives_one_students_marks_to_another():
    with serve_class(names=("Jo Smith", "Jo Smith", "Al Wu")) as room:
        room.teacher.post("students", list="Name,ID\nPat One,1\nPat Two,2\n\"Wu, Al\",3")
        before = room.slips
        assert before["Al Wu"]["ids"] == {"ID": "3"}
        for text, words in [("Name,ID\nQuinn Three,1", "the 'ID' '1', as 'Pat One' has"),
                            ("Name,Email\nPat Two,p@b.example", "under their 'ID'"),
                            ("Name,ID\nJo Smith,7", "more than one student is called")]:
            with pytest.raises(Refused, match=words):
                room.teacher.post("students", list=text)
        assert room.teacher.post("students", list="Smith, Jo")["known"] == 1
        assert room.slips == before
        changes = room.teacher.post("students", list="Name,ID\nQuinn Three,1\nPat Two,2\nAl Wu,9")
        assert (changes["renamed"], changes["added"]) == (["Pat One to Quinn Three"], ["Al Wu (2)"])


def test_a_name_that_was_corrected_in_a_plain_list_is_joined_to_its_marks():
    with serve_class(names=("Anm", "Ben")) as room:
        token = room["Anm"].token
        room["Anm"].run(2, code_of(2))
    for names in (["Anm", "Ben", "Ann"], ["Ann", "Ben"]):
        with serve_class() as room:
            assert list(room.slips) == names
            room.order(names[0], "rename", name="Ann", replaces=True)
            assert room["Ann"].token == token
            assert [row["02-steer best run"] for row in room.gradebook()] == ["10", ""]
    assert Path("class/tokens.csv").read_text().count("Ann") == 1


def test_classmates_learn_only_a_name():
    Path("list.csv").write_text(LISTS["birthdays"][0] + "1002,Lee,Ada,2011-01-01,10B\n")
    with serve_class("list.csv", "--shared=sandbox", names=()) as room:
        with room.join("Zoë Müller") as zoe:
            assert zoe.until("SLF")["Name"] == "Zoë_Müller"
        for path in ("overview", "tokens", "gradebook"):
            with pytest.raises(Refused, match="403"):
                room["Ada Lee"].get(path)
    assert b"2010-03-04" not in b"".join(p.read_bytes() for p in Path("class").glob("*.*"))


def test_the_list_of_students_is_never_written_over():
    Path("tokens.csv").write_text("name,token\nAnn\n")
    refused = run(HAMLET, "class", "tokens.csv", "--port=0", "--out=.")
    assert refused.returncode == 2 and "another name" in refused.stderr
    assert Path("tokens.csv").read_text() == "name,token\nAnn\n"


def test_what_the_teacher_adds_to_the_tokens_stays():
    sheet = Path("class/tokens.csv")
    sheet.parent.mkdir()
    own = ('\ufeffName;Token;Remark\r\nAnn;abc;"two\nlines"\r\n123;def;=A2\r\nGone;ghi;left\r\n'
           'Ben;;=A3\r\n')
    sheet.write_bytes(own.encode())
    with serve_class(names=("Ann", "00123", "Ben", "007")) as room:
        assert room["00123"].token == "def"
        ben, new = room["Ben"].token, room["007"].token
    assert sheet.read_bytes().decode() == own.replace(";;", f";{ben};") + f'"007";{new};\r\n'
    assert len(ben) == len(new) == 14


def test_a_token_that_was_cleared_or_renewed_stays_dead():
    sheet = Path("class/tokens.csv")
    with serve_class() as room:
        ann, ben, stale = room["Ann"], room["Ben"], sheet.read_text()
        room.order("Ann", "new-token")
        renewed = room["Ann"].token
        with pytest.raises(Refused, match="401"):
            ann.get("class")
    sheet.write_text(stale.replace(ben.token, ""))
    with serve_class() as room:
        assert room["Ann"].token == renewed and room["Ben"].token != ben.token
        assert [row["token"] for row in rows_in(sheet.read_text())] == [renewed, room["Ben"].token]
