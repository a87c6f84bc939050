"""Burin's kernels, driven by Jupyter's own clients. `.ci/jupyter` installs them and runs this."""

import base64
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import jupyter_kernel_test
import nbformat
import pytest
from jupyter_client.manager import start_new_kernel
from jupyter_client.session import Session

BURIN = os.environ["BURIN"]
PATIENCE = 60
FOREVER = '⎕←"started" ⋄ {∇⍵+1}0'


class TestBpl(jupyter_kernel_test.KernelTests):
    kernel_name = "burin-bpl"
    language_name = "bpl"
    file_extension = ".bpl"
    code_hello_world = '⎕←"hello, world"'
    code_generate_error = "1 2+1 2 3"
    code_execute_result = ({"code": "+/⍳5", "result": "10"},)
    code_inspect_sample = "⍳"
    completion_samples = ({"text": "•uc", "matches": {"•ucs"}},)
    complete_code_samples = ("1+1", "f←{⍵}")
    incomplete_code_samples = ("f←{", "(1 2")


class TestBee(jupyter_kernel_test.KernelTests):
    kernel_name = "burin-bee"
    language_name = "bee"
    file_extension = ".bee"
    code_hello_world = 'print "hello, world";'
    code_generate_error = "print 1 / 0;"
    code_execute_result = ({"code": "6 * 7", "result": "42"},)
    complete_code_samples = ("new x := 1;",)
    incomplete_code_samples = ("rule f():",)


@pytest.fixture
def kernel():
    manager, client = start_new_kernel(kernel_name="burin-bpl")
    yield manager, client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def client(kernel):
    return kernel[1]


def run(client, code, **options):
    """Gives the reply, and the content of each output."""
    messages = []
    reply = client.execute_interactive(code, output_hook=messages.append, timeout=PATIENCE, **options)
    return reply["content"], [it["content"] for it in messages if it["msg_type"] not in ("status", "execute_input")]


def wait_for_output(client):
    while client.get_iopub_msg(timeout=PATIENCE)["msg_type"] != "stream":
        pass


def test_plots_images_and_tables_are_rich(client):
    _, outputs = run(client, '•plot 1 2 3\n•image 2 2⍴0 1\n["<b>":["<i>" "&"] "n":[1 2]]')
    plot, image, table = (it["data"] for it in outputs)
    assert "<svg" in plot["image/svg+xml"]
    assert base64.b64decode(image["image/png"]).startswith(b"\x89PNG")
    assert "<th>&lt;b&gt;</th>" in table["text/html"]
    assert "<i>" not in table["text/html"]


def test_an_error_has_its_position(client):
    reply, _ = run(client, "1\n1 2+1 2 3")
    assert (reply["ename"], reply["traceback"][1:4]) == ("LENGTH", [" --> <cell 1>:2:4", "1 2+1 2 3", "   ^"])


def test_glyphs_and_names_complete_by_characters(client):
    run(client, "total←⍳3")
    glyph = client.complete("⍴`iota 5", 6, reply=True, timeout=PATIENCE)["content"]
    assert (glyph["matches"][0], glyph["cursor_start"], glyph["cursor_end"]) == ("⍳", 1, 6)
    name = client.complete("⍴tot", reply=True, timeout=PATIENCE)["content"]
    assert (name["matches"][0], name["cursor_start"]) == ("total", 1)


def test_input_is_asked_for(client):
    _, outputs = run(client, "⌽⎕", allow_stdin=True, stdin_hook=lambda _: client.input("ab⍳"))
    assert outputs[0]["data"]["text/plain"] == "⍳ba"
    assert run(client, "⎕", allow_stdin=False)[0]["ename"] == "IO"


@pytest.mark.parametrize("by_signal", [False, True])
def test_output_streams_and_an_interrupt_keeps_the_names(kernel, by_signal):
    manager, client = kernel
    client.execute(f"x←7 ⋄ {FOREVER}")
    client.execute("x←8")
    wait_for_output(client)
    time.sleep(0.3)
    manager.signal_kernel(signal.SIGINT) if by_signal else manager.interrupt_kernel()
    replies = [client.get_shell_msg(timeout=PATIENCE)["content"] for _ in range(2)]
    assert (replies[0]["ename"], replies[1]["status"]) == ("INTERRUPT", "aborted")
    assert run(client, "x")[1][0]["data"]["text/plain"] == "7"


def test_no_printed_line_is_lost(client):
    _, outputs = run(client, "_←{⎕←⍵}¨⍳20000")
    assert "".join(it["text"] for it in outputs).split() == [str(it) for it in range(20000)]


def test_forged_and_malformed_messages_are_ignored(client):
    socket = client.shell_channel.socket
    Session(key=b"wrong").send(socket, "execute_request", {"code": "forged←1"})
    socket.send_multipart([b"junk"])
    socket.send_multipart([b"<IDS|MSG>", b"", b"{"])
    parts = [b"[]", b"{}", b"{}", b"\xff"]
    socket.send_multipart([b"<IDS|MSG>", client.session.sign(parts), *parts])
    client.session.send(socket, "execute_request", {"code": 5, "stop_on_error": False})
    client.session.send(socket, "complete_request", {"code": "⍳", "cursor_pos": -4})
    client.session.send(socket, "no_such_request", {})
    assert run(client, "forged")[0]["ename"] == "VALUE"


def test_shutdown_ends_a_busy_kernel(kernel):
    manager, client = kernel
    client.execute(FOREVER)
    wait_for_output(client)
    assert client.shutdown(reply=True, timeout=PATIENCE)["content"] == {"status": "ok", "restart": False}
    assert manager.provisioner.process.wait(timeout=PATIENCE) == 0


def test_nbconvert_runs_an_exported_notebook(tmp_path: Path):
    (tmp_path / "a.bpl").write_text("⍝ %% md\n⍝ # Sums\n\n⍝ %%\nx←⍳4\n\n⍝ %%\n+/x\n", encoding="utf-8")
    subprocess.run([BURIN, "export", "a.bpl", "-o", "a.ipynb"], cwd=tmp_path, check=True)
    nbformat.validate(nbformat.read(tmp_path / "a.ipynb", as_version=4))
    convert = [sys.executable, "-m", "nbconvert", "--execute", "--to", "notebook", "--output", "b", "a.ipynb"]
    subprocess.run(convert, cwd=tmp_path, check=True)
    assert nbformat.read(tmp_path / "b.ipynb", as_version=4).cells[2].outputs[0].data["text/plain"] == "6"
    subprocess.run([BURIN, "import", "b.ipynb"], cwd=tmp_path, check=True)
    assert (tmp_path / "b.bpl").read_bytes() == (tmp_path / "a.bpl").read_bytes()
