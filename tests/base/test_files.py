import os

import pytest

import scoregrid as sg
from scoregrid.base.files import write_bytes


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(28, "No space left"), sg.InputError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failed_write_leaves_the_earlier_file_whole(tmp_path, monkeypatch, failure, raised):
    def fail(_):
        raise failure

    (tmp_path / "out").write_bytes(b"earlier")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        write_bytes(tmp_path / "out", b"later")
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("out", b"earlier")]


def test_a_write_follows_a_link_and_keeps_permissions(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(mode=0o600)
    link.symlink_to(target)
    write_bytes(link, b"new")
    assert (link.is_symlink(), target.read_bytes(), target.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o600,
    )
