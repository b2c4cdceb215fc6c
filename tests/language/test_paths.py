"""Names of files, as Windows and macOS take them."""

import os

import pytest

from bt.language.paths import on_disk


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "words.yaml").touch()
    return tmp_path


def test_where_any_case_opens_a_file_it_has_one_name(folder, monkeypatch):
    exists, above = os.path.exists, len(str(folder))
    monkeypatch.setattr(os.path, "exists", lambda path: exists(f"{folder}{str(path)[above:].lower()}"))
    assert on_disk("Parts\\WORDS.yaml", folder) == "parts/words.yaml"
    assert on_disk("./PARTS/../Parts/New.yaml", folder) == "./parts/../parts/New.yaml"


def test_where_case_matters_two_files_stay_two(folder):
    (folder / "parts" / "WORDS.YAML").touch()
    for name in ("parts/words.yaml", "parts/WORDS.YAML", "parts/Words.yaml", "a/" * 300_000, "\0", ""):
        assert on_disk(name, folder) == name
