"""Building, accepting and serving a small site."""

import os
import socket
import subprocess
import sys
import time
import urllib.request

import pytest
from browser.built_site import ROOT, run_python

CONFIG = """site_name: t
theme: {name: null, custom_dir: theme}
plugins: [{livepages: {sources: [lib], timeout: 60, execute: true}}]
markdown_extensions: [pymdownx.superfences]
"""
PAGE = """---
title: T
---
First <<value>>.

```python run
#| needs: data.txt
import model
print("ran", file=open({log!r}, "a"), flush=True)
value = model.RATE * int(open("data.txt").read())
```

Then <<value + 1>>.
"""


class Project:
    def __init__(self, folder):
        self.folder = folder
        files = {
            "mkdocs.yml": CONFIG,
            "theme/main.html": "{{ page.content }}",
            "lib/model.py": "RATE = 2\n",
            "docs/data.txt": "10",
            "docs/index.md": PAGE.format(log=str(folder / "runs")),
        }
        for name, text in files.items():
            self.write(name, text)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)

    def read(self, name):
        return (self.folder / name).read_text()

    def edit(self, name, old, new):
        self.write(name, self.read(name).replace(old, new))

    def runs(self):
        return self.read("runs").count("ran")

    def build(self, **environment):
        return run_python("-m", "mkdocs", "build", "--strict", cwd=self.folder, **environment)

    def accept(self, *pages, **environment):
        script = ROOT / "scripts/accept_figures.py"
        return run_python(script, "-f", "mkdocs.yml", *pages, cwd=self.folder, **environment)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def assert_fails(result, message):
    assert result.returncode != 0
    assert message in result.stdout


def test_figures_must_be_accepted_and_never_in_ci(project):
    assert_fails(project.accept(CI="true"), "CI never accepts")
    assert_fails(project.build(), "index.md: new: <<value>> is 20")
    assert project.accept().returncode == project.build().returncode == 0
    assert not (project.folder / "site/ledger").exists()
    (project.folder / "docs/index.md").unlink()
    assert_fails(project.build(), "index.md: vanished: <<value>> was 20")
    assert project.accept().returncode == project.build().returncode == 0


def test_moving_and_rewording_prose_neither_reruns_nor_drifts(project):
    project.accept()
    project.edit("docs/index.md", "Then <<value + 1>>.", "Last of all, <<value>>.")
    project.edit("docs/index.md", "First <<value>>.", "New.\n\nAlso << value+1 >>.")
    assert project.build().returncode == 0
    assert project.runs() == 1


def test_a_changed_data_file_reruns_the_page(project):
    project.accept()
    project.write("docs/data.txt", "11")
    assert_fails(project.build(), "changed: <<value>> was 20, now 22")


def test_named_pages_build_while_others_are_broken(project):
    project.write("docs/other.md", "---\ntitle: O\n---\n<<nothing>>")
    assert_fails(project.accept(), "other.md:4: <<nothing>>: NameError")
    assert_fails(project.accept("typo.md"), "no page is named typo.md")
    assert project.accept("docs/index.md").returncode == 0
    assert project.build(LIVEPAGES_ONLY="index.md").returncode == 0
    assert_fails(project.build(), "other.md:4")


def test_execution_can_be_switched_off(project):
    project.edit("mkdocs.yml", "execute: true", "execute: false")
    assert project.build().returncode == 0
    assert not (project.folder / "runs").exists()


@pytest.mark.parametrize(
    ("code", "message"),
    [("while True: pass", "more than 1 seconds"), ("import os; os._exit(1)", "ended the Python")],
)
def test_code_that_hangs_or_crashes_is_an_error(project, code, message):
    if "while" in code:
        project.edit("mkdocs.yml", "timeout: 60", "timeout: 1")
    project.write("docs/index.md", f"```python run\n{code}\n```")
    assert_fails(project.build(), message)


def test_the_server_stays_fresh_and_survives_errors(project):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"

    def wait_for(text):
        page = ""
        for _ in range(600):
            if "Serving on" in project.read("server.log"):
                with urllib.request.urlopen(f"http://{address}/") as reply:
                    page = reply.read().decode()
            if text in page:
                return
            time.sleep(0.1)
        pytest.fail(f"{text!r} never appeared in {page}\n{project.read('server.log')}")

    command = [sys.executable, "-m", "mkdocs", "serve", "-a", address]
    with (project.folder / "server.log").open("w") as log:
        server = subprocess.Popen(command, cwd=project.folder, stdout=log, stderr=log)
    try:
        wait_for("First 20")
        assert "new: <<value>>" in project.read("server.log")

        project.edit("docs/index.md", "Then <<value + 1>>", "Now <<value + 5>>")
        wait_for("Now 25")
        assert project.runs() == 1

        # The same size and time stamp, which is all that Python's bytecode cache looks at.
        stamp = (project.folder / "lib/model.py").stat().st_mtime
        project.write("lib/draft", "RATE = 3\n")
        os.utime(project.folder / "lib/draft", (stamp, stamp))
        (project.folder / "lib/draft").replace(project.folder / "lib/model.py")
        wait_for("First 30")

        project.write("lib/model.py", "RATE = 1 / 0\n")
        wait_for("index.md:8: ZeroDivisionError")
        project.write("lib/model.py", "RATE = 2\n")
        wait_for("First 20")
    finally:
        server.terminate()
        server.wait()
