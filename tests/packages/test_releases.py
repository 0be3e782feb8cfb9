"""How CMake gets a pinned release, tried on a small one that a local server has."""

import hashlib
import shutil
import subprocess
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from sources import RELEASES


class Upstream:
    def __init__(self, folder, port):
        self.folder, self.url = folder, f"http://127.0.0.1:{port}/tiny-1.0.tar.gz"
        self.archive = folder / "served" / "tiny-1.0.tar.gz"
        self.unpacked = folder / "build" / "tiny-1.0"
        self.publish("genuine")
        self.sha256 = hashlib.sha256(self.archive.read_bytes()).hexdigest()

    def publish(self, text):
        (self.folder / "tiny-1.0").mkdir(exist_ok=True)
        (self.folder / "tiny-1.0" / "tiny.h").write_text(text)
        shutil.make_archive(self.folder / "served" / "tiny-1.0", "gztar", self.folder, "tiny-1.0")

    def unpack(self, sources=""):
        """CMake's complaint on one line, which is empty if it has none."""
        script = self.folder / "unpack.cmake"
        script.write_text(f"""
            cmake_minimum_required(VERSION 3.21)
            include({RELEASES})
            pin_release(tiny tiny-1.0.tar.gz {self.url} {self.sha256})
            unpack_release(tiny {self.unpacked.parent} folder)
        """)
        command = [shutil.which("cmake"), "-P", script]
        done = subprocess.run(
            command, env={"RUSHLIGHT_SOURCES": str(sources)}, capture_output=True, text=True
        )
        assert (done.returncode != 0) == bool(done.stderr)
        return " ".join(done.stderr.split())


@pytest.fixture
def upstream(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield Upstream(tmp_path, server.server_port)
        server.shutdown()


def test_it_is_downloaded_once(upstream):
    assert upstream.unpack() == ""
    upstream.archive.unlink()
    assert upstream.unpack() == ""
    assert (upstream.unpacked / "tiny.h").read_text() == "genuine"


def test_a_local_copy_spares_the_download(upstream, tmp_path):
    copies = upstream.archive.parent.rename(tmp_path / "copies")
    assert upstream.unpack(copies) == ""
    assert (upstream.unpacked / "tiny.h").read_text() == "genuine"


@pytest.mark.parametrize("is_local", [False, True])
def test_another_archive_is_refused(upstream, is_local):
    upstream.publish("changed")
    complaint = upstream.unpack(upstream.archive.parent if is_local else "")
    assert "is not the pinned release" in complaint and upstream.sha256 in complaint
    assert not upstream.unpacked.exists()


@pytest.mark.parametrize("is_local", [False, True])
def test_what_is_missing_is_named_with_its_address(upstream, is_local):
    upstream.archive.unlink()
    assert upstream.url in upstream.unpack(upstream.archive.parent if is_local else "")
    assert not upstream.unpacked.exists()
