"""The page of examples/web, and the package inside bundlers, in headless Chromium."""

import base64
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import torch
from embedding_support import EXAMPLES, Twin, run
from javascript_support import PACKAGES, save_edited, save_lacking, save_program
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.support.wait import WebDriverWait

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"

# Each digit's strokes, on a grid that is 10 wide and 16 high.
HANDWRITING = {
    "0": ["5,0 2,1 0,5 0,11 2,15 5,16 8,15 10,11 10,5 8,1 5,0"],
    "1": ["5,0 5,16"],
    "2": ["0,4 2,1 5,0 8,1 10,4 8,8 0,16 10,16"],
    "3": ["0,1 5,0 9,2 9,5 4,8 9,10 10,13 6,16 0,15"],
    "4": ["7,0 0,11 10,11", "7,0 7,16"],
    "5": ["10,0 1,0 0,6 6,5 10,9 10,13 5,16 0,14"],
    "6": ["8,0 4,0 0,5 0,13 5,16 10,13 10,9 5,7 0,9"],
    "7": ["0,0 10,0 3,16"],
    "8": ["5,8 0,5 1,1 5,0 9,1 10,5 5,8 0,11 1,15 5,16 9,15 10,11 5,8"],
    "9": ["10,6 5,9 0,6 1,1 5,0 9,1 10,6 9,14 3,16"],
}


@contextmanager
def serving(folder: Path):
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    # Chromium's sandbox refuses to start as root, or in most containers.
    for option in (
        "--headless",
        "--no-sandbox",
        "--disable-dev-shm-usage",
        "--window-size=1100,1400",
    ):
        options.add_argument(option)
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    service = webdriver.ChromeService(shutil.which("chromedriver") or "chromedriver")
    with webdriver.Chrome(options, service) as driver:
        yield driver


class Page:
    def __init__(self, browser) -> None:
        self.browser = browser

    def all(self, selector: str) -> list:
        return self.browser.find_elements("css selector", selector)

    def __getitem__(self, name: str):
        return self.browser.find_element("id", name)

    def until(self, condition) -> None:
        WebDriverWait(self.browser, 60, 0.05).until(lambda _: condition())

    def settle(self, name: str) -> None:
        self.until(lambda: self["model-name"].text == name and not self["stop"].is_enabled())

    def choose(self, path: Path) -> None:
        self["file"].send_keys(str(path))
        self.settle(path.name)

    def drop(self, path: Path, name: str) -> None:
        script = """
            const dataTransfer = new DataTransfer();
            const bytes = Uint8Array.from(atob(arguments[0]), (x) => x.charCodeAt(0));
            dataTransfer.items.add(new File([bytes], arguments[1]));
            arguments[2].dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        """
        self.browser.execute_script(
            script, base64.b64encode(path.read_bytes()).decode(), name, self["drop"]
        )
        self.settle(name)

    def start(self, method: int, *inputs: str) -> None:
        choice = self.all("#methods input")[method]
        self.browser.execute_script("arguments[0].scrollIntoView({ block: 'center' })", choice)
        choice.click()
        for field, text in zip(self.all("#inputs textarea"), inputs):
            field.clear()
            field.send_keys(text)
        self["run"].click()

    def run(self, method: int, *inputs: str) -> str:
        self.start(method, *inputs)
        self.until(self["run"].is_enabled)
        return self["result"].text

    def draw(self, digits: str) -> None:
        box = self["pad"].rect
        actions = ActionBuilder(self.browser, duration=0)
        pen = actions.pointer_action
        for place, digit in enumerate(digits):
            for stroke in HANDWRITING[digit]:
                for i, point in enumerate(stroke.split()):
                    x, y = map(int, point.split(","))
                    pen.move_to_location(box["x"] + 20 + 110 * place + 8 * x, box["y"] + 30 + 9 * y)
                    if i == 0:
                        pen.pointer_down()
                pen.pointer_up()
        actions.perform()


@pytest.fixture
def page(browser, wasm_build):
    with serving(PACKAGES / "web") as address:
        browser.get(address)
        page = Page(browser)
        page.settle("digits.pt")
        yield page
    # A breach of the page's own policy would be here too.
    assert browser.get_log("browser") == []


def test_the_digit_reader_is_ready_to_run(page):
    assert page.all("#methods code")[0].text == "forward(rows: List[str]) -> str"
    assert page.run(0) == '"31415926"'
    assert page["status"].text.startswith("Ran in")


@pytest.mark.parametrize("digits", ["01234", "56789"])
def test_drawn_digits_are_read(page, digits):
    page.draw(digits)
    page.until(lambda: page["reading"].text == digits)
    page["clear"].click()
    assert page["reading"].text == ""


def test_a_chosen_archive_runs_as_in_pytorch(page, tmp_path):
    torch.jit.script(Twin().eval()).save(tmp_path / "twin.pt")
    page.choose(tmp_path / "twin.pt")
    kind, _, numbers = page.run(0, "[[1, 2, 3, -4.5]] | f32", "2").partition("] ")
    assert kind == "float32[1, 3"
    actual = torch.tensor([float(x) for x in numbers.strip("[]").split(",")])
    torch.testing.assert_close(
        actual, Twin().eval()(torch.tensor([[1, 2, 3, -4.5]]), 2)[0], rtol=1e-5, atol=1e-6
    )

    result = page.run(
        1, "[f32[300,2], f32[300,2]]", "{'a': 1}", "(9007199254740993, 'x\\ty')", "None"
    )
    for part in ('"a": float32[300, 2]', "...", "[9007199254740993, 2]", '"x\\ty!"', "True"):
        assert part in result
    assert page.run(0, "f32[1,") == ""
    assert page["error"].text == "x: expected a value, but found the end"
    assert page.run(0, "f32[1,5]") == ""
    assert "cannot be multiplied" in page["error"].text


def test_a_dropped_program_suggests_its_inputs(page, tmp_path):
    save_program(tmp_path / "program.pt2")
    page.drop(tmp_path / "program.pt2", "program.pt2")
    fields = [field.get_property("value") for field in page.all("#inputs textarea")]
    assert fields == ["float32[2, 4]", "float32[3]"]
    assert '"best": int64[2]' in page.run(0)


def test_what_cannot_run_is_explained(page, tmp_path):
    page.choose(save_lacking(tmp_path / "lacking.pt"))
    assert "rushlight lacks absent::operator" in page["methods"].text
    page.choose(EXAMPLES / "digits.txt")
    assert "archive" in page["error"].text
    assert not page["run"].is_enabled()


def test_an_endless_call_can_be_stopped(page):
    page.choose(Path(__file__).parent / "programs" / "functions.py")
    names = [code.text.partition("(")[0] for code in page.all("#methods code")]
    page.start(names.index("spin"))
    assert page["status"].text == "Running..."
    page["stop"].click()
    assert page.run(names.index("named"), "1", "", "7") == "[1, 2, 7]"


class Hostile(torch.nn.Module):
    def forward(self, fails: bool, text: str = "MARKUP"):
        print(text)
        if fails:
            raise ValueError(text)
        return {text: text}


def test_a_models_text_stays_text(page, tmp_path):
    page.drop(save_edited(Hostile(), tmp_path / "hostile.pt", "MARKUP", MARKUP), MARKUP)
    assert MARKUP in page["methods"].text
    assert page.run(0, "False").count(MARKUP) == 2
    assert page["printed"].text == MARKUP
    assert page.all("img, b") == []
    page.run(0, "True")
    assert MARKUP in page["error"].text
    assert page.all("img, b") == []


@pytest.mark.parametrize("bundler", ["vite", "webpack"])
def test_a_bundler_carries_the_module(browser, npm_project, emscripten, bundler):
    # Emscripten comes with both.
    tools = Path(run(*emscripten, "em-config", "EMSCRIPTEN_ROOT").strip()) / "node_modules" / ".bin"
    site = npm_project / bundler
    if bundler == "vite":
        (npm_project / "index.html").write_text('<script type="module" src="bundled.js"></script>')
        run("node", tools / "vite", "build", "--outDir", site, cwd=npm_project)
    else:
        run(
            "node",
            tools / "webpack",
            "./bundled.js",
            "--mode=production",
            "-o",
            site,
            cwd=npm_project,
        )
        (site / "index.html").write_text('<script src="main.js"></script>')
    with serving(site) as address:
        browser.get(address)
        Page(browser).until(lambda: browser.title == "42")
        browser.get_log("browser")
