"""Which of a folder's files a sync reads, by git's rules for ignoring them."""

from pathlib import Path

import pytest

from soma_server.cli.memory.folders import files_in


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    for name in (".git", "notes"):
        (tmp_path / name).mkdir()
    for name in ("rules.md", "keys.json"):
        (tmp_path / "notes" / name).write_text("text")
    return tmp_path


def read(repository):
    return {Path(path).name for path in files_in(repository / "notes", (".md", ".json"))}


@pytest.mark.parametrize(
    "patterns",
    ["* !*/ !*.md", "notes/** !notes/*.md", "notes/* !notes/*.md", "notes/ *.json", "/* *.json"],
)
def test_a_file_that_the_repository_ignores_is_left_out(repository, patterns):
    (repository / ".gitignore").write_text("\n".join(patterns.split()))
    assert read(repository) == {"rules.md"}


def test_the_excludes_file_that_gits_settings_name_is_obeyed(repository):
    (repository / "excludes").write_text("keys.json")
    (repository / "gitconfig").write_text(f"[core]\nexcludesFile = {repository}/excludes\n")
    assert read(repository) == {"rules.md"}
