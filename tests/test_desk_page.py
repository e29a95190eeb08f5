"""The desk's page, in Chromium."""

import shutil
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from adika.apps.offered import Served
from adika.apps.server import application
from adika.store.corrections import history
from adika.translate.translator import Translator

KEY = "open-sesame"
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
# A first call may compile a kernel.
expect.set_options(timeout=120_000)


class Server:
    """On loopback, with two models. It can be stopped, and started again at the same address."""

    def __init__(self, translators):
        self.translators, self.port = translators, 0
        self.start()
        self.address = f"http://127.0.0.1:{self.port}/"

    def start(self):
        models = {("mg", code): Served(own, None) for code, own in zip(("en", "fr"), self.translators, strict=True)}
        self._own = make_server("127.0.0.1", self.port, application(models, 2000, ["127.0.0.1"], KEY), threaded=True)
        self.port = self._own.port
        Thread(target=self._own.serve_forever, args=[0.02]).start()

    def stop(self):
        self._own.shutdown()
        self._own.server_close()


@pytest.fixture(scope="module")
def server(tiny_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    yield (own := Server([Translator(shutil.copytree(tiny_model, folder / name), 1) for name in "ab"]))
    own.stop()


@pytest.fixture(scope="module")
def context():
    if not (program := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET).new_context()


@pytest.fixture(scope="module")
def first_tab(context):
    return context.new_page()


@pytest.fixture
def page(context, first_tab, server):
    """The first page of an unused model. No request may leave the origin, and no script may fail or be blocked."""
    requests, errors = [], []
    listeners = {
        "request": lambda request: requests.append(request.url),
        "weberror": lambda error: errors.append(error.error),
        "console": lambda message: errors.extend([message.text] * ("Security Policy" in message.text)),
    }
    for event, listener in listeners.items():
        context.on(event, listener)
    first_tab.set_viewport_size({"width": 1100, "height": 700})
    first_tab.goto(f"{server.address}#key={KEY}")
    expect(first_tab.locator("#home")).to_be_visible()
    for own in server.translators:
        for path in (own.folder.corrections, own.folder.kept("desk.sqlite")):
            path.unlink(missing_ok=True)
    first_tab.select_option("#model", "mg-en")
    yield first_tab
    for event, listener in listeners.items():
        context.remove_listener(event, listener)
    assert not errors and all(url.removeprefix("blob:").startswith(server.address) for url in requests)


def row(page, number):
    return page.locator(".row").filter(has=page.locator(f"#source-{number}"))


def text(page, number):
    return page.get_by_label(f"Translation of row {number}", exact=True)


def paste(page, content):
    page.fill("#pasted", content)
    page.keyboard.press("Control+Enter")
    expect(text(page, 1)).not_to_have_value("")


def overwrite(page, number, content):
    """A row is empty until its draft comes, and what is typed then goes before the draft."""
    expect(text(page, number)).not_to_have_value("")
    text(page, number).fill(content)


def retype(page, content):
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(content)


def middle(locator):
    """A word's mark lies under the text area, which takes the pointer."""
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def downloaded(page):
    with page.expect_download() as waited:
        page.click("#download")
    return waited.value.suggested_filename, waited.value.path().read_text()


def test_words_are_marked_linked_and_replaced_by_pointer_or_keyboard(page):
    paste(page, "😀😀 Mahita dokotera ny Rakoto.")
    expect(row(page, 1).locator(".copied")).to_have_text("Rakoto")
    expect(guessed := row(page, 1).locator(".guessed")).to_have_text("doctor")
    page.mouse.move(*middle(guessed))
    expect(row(page, 1).locator(".source .lit")).to_have_text("dokotera")
    draft = text(page, 1).input_value()
    page.mouse.click(*middle(guessed))
    page.get_by_role("menuitem", name="nurse").click()
    expect(text(page, 1)).to_have_value(draft.replace("doctor", "nurse"))
    expect(row(page, 1).locator(".copied")).to_have_text("Rakoto")
    page.keyboard.press("Alt+ArrowDown")
    expect(page.get_by_role("menuitem", name="doctor")).to_be_focused()
    page.keyboard.press("Enter")
    expect(text(page, 1)).to_have_value(draft)
    row(page, 1).locator(".source span", has_text="Mahita").click()
    expect(page.locator("#choices .example mark")).to_have_text(["Mahita", "sees"])


def test_typing_is_completed_confirmed_learned_and_undone(page, server):
    paste(page, "Tia vary ny saka. Zavatra.\nZavatra.\nZavatra.")
    page.keyboard.type("My c")
    expect(page.locator("#offer-rest")).to_have_text("at likes rice.")
    expect(text(page, 1)).to_have_value("My cThe cat likes rice.")
    page.keyboard.press("Control+a")
    page.keyboard.type("Our c")
    expect(row(page, 1).locator(".ghost")).to_have_text("at likes rice.")
    page.keyboard.press("Tab")
    expect(text(page, 1)).to_have_value("Our cat ")
    page.keyboard.press("Enter")
    expect(text(page, 1)).to_have_value("Our cat likes rice.")
    overwrite(page, 4, "Mine.")
    overwrite(page, 2, "Thing.")
    page.keyboard.press("Control+Enter")
    expect(text(page, 3)).to_be_focused()
    expect(text(page, 3)).to_have_value("Thing.")
    expect(page.locator("#count")).to_have_text("1 of 4 confirmed")
    page.keyboard.press("Control+z")
    expect(text(page, 3)).to_have_value("Zavatra.")
    assert [own.state for own in history(server.translators[0].folder)] == ["undone"]
    page.keyboard.press("Control+z")
    expect(text(page, 2)).to_have_value("Zavatra.")
    page.keyboard.press("Control+Shift+z")
    assert downloaded(page)[1] == "Our cat likes rice. Thing.\nZavatra.\nMine."


def test_a_row_is_made_ready_for_completion_before_a_key_is_pressed(page):
    paste(page, "Saka\nAlika")
    with page.expect_request("**/rows/1/completion") as asked:
        text(page, 2).focus()
    assert asked.value.post_data_json["prefix"] == ""


def test_a_selection_outlasts_a_new_draft(page, server):
    paste(page, "Zavatra.")
    page.keyboard.press("Control+a")
    page.request.put(
        f"{server.address}desk/mg-en/terms", data={"source": "zavatra", "target": "a far longer thing", "api_key": KEY}
    )
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(text(page, 1)).to_have_value("A far longer thing.")
    page.keyboard.insert_text("Mine.")
    expect(text(page, 1)).to_have_value("Mine.")


def test_a_term_is_added_from_a_selection_and_removed(page):
    paste(page, "Tia vary ny Rakoto.")
    row(page, 1).locator(".source span", has_text="vary").select_text()
    page.keyboard.press("Control+k")
    expect(page.locator("#term-source")).to_have_value("vary")
    expect(page.locator("#term-target")).to_have_value("rice")
    page.keyboard.type("paddy\n")
    expect(row(page, 1).locator(".term")).to_have_text("paddy")
    page.click("#show-terms")
    page.get_by_label("Remove vary").click()
    expect(row(page, 1).locator(".mirror")).to_contain_text("rice")
    page.keyboard.press("Escape")


def test_a_near_match_can_be_taken_and_a_doubt_overruled(page):
    paste(page, "Tia trondro ny saka.\nTia %s ny saka.")
    retype(page, "Cats love fish.")
    page.keyboard.press("Control+Enter")
    match = row(page, 2).locator(".match")
    expect(match).to_contain_text("80% match")
    expect(match.locator("del, ins")).to_have_text(["trondro", "%s"])
    match.get_by_role("button").click()
    expect(text(page, 2)).to_have_value("Cats love fish.")
    page.keyboard.press("Control+Enter")
    expect(row(page, 2).locator(".doubt")).to_contain_text("placeholder %s")
    row(page, 2).locator(".doubt button").click()
    expect(page.locator("#count")).to_have_text("2 of 2 confirmed")


def test_edits_outlast_a_reload_a_closed_tab_and_a_server_that_was_gone(page, context, server):
    paste(page, "Saka\nAlika")
    retype(page, "Before the reload")
    page.reload()
    expect(text(page, 1)).to_have_value("Before the reload")
    other = context.new_page()
    other.goto(address := page.url)
    expect(text(other, 2)).to_have_value("Dog")
    page.goto("about:blank")
    server.stop()
    overwrite(other, 2, "While it was gone")
    expect(other.locator("#saving")).to_contain_text("Not saved")
    other.close()
    server.start()
    page.goto(address)
    expect(text(page, 2)).to_have_value("While it was gone")
    assert downloaded(page)[1] == "Before the reload\nWhile it was gone"


def test_a_text_from_another_tab_is_not_overwritten_unasked(page):
    paste(page, "Saka")
    path = page.url.replace("#mg-en", "desk/mg-en/documents")
    page.request.put(f"{path}/rows/0", data={"text": "Theirs", "seen": [None], "api_key": KEY})
    retype(page, "Mine")
    expect(row(page, 1).locator(".conflict")).to_contain_text("Theirs")
    expect(text(page, 1)).to_have_value("Mine")
    page.get_by_text("Take that").click()
    expect(text(page, 1)).to_have_value("Theirs")
    page.click("#undo")
    assert downloaded(page)[1] == "Mine"


def test_a_dropped_file_stays_text_and_comes_back_in_its_format(page):
    drop = """([name, content]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([content], name));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }"""
    page.set_input_files("#file", {"name": "a.docx", "mimeType": "application/zip", "buffer": b"PK\x03\x04"})
    expect(page.locator("#message")).to_contain_text("a.docx is damaged")
    page.select_option("#model", "mg-fr")
    page.evaluate(drop, ["<img src=x>.html", "<p><b>Saka</b></p><p>&lt;img src=x&gt; vary</p>"])
    expect(page.locator("#target-name")).to_have_text("French")
    expect(page.locator("#source-2")).to_have_text("<img src=x> vary")
    overwrite(page, 2, "<img src=y>")
    name, content = downloaded(page)
    assert name.endswith(".fr.html") and content.strip() == "<p><b>Cat</b></p><p>&lt;img src=y&gt;</p>"
    page.get_by_label("Your documents").click()
    expect(page.locator("#documents b")).to_have_text("<img src=x>.html")
    assert not page.locator("img").count()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.locator("#documents li")).to_have_count(0)


def test_right_to_left_text_fits_a_phone(page):
    page.set_viewport_size({"width": 320, "height": 600})
    paste(page, f"Rakoto يقرأ الكتاب الجديد\n{'a' * 200}")
    for own in (page.locator("#source-1"), text(page, 1), row(page, 1).locator(".mirror")):
        expect(own).to_have_css("direction", "rtl")
    expect(text(page, 2)).not_to_have_value("")
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    for name in ("confirm", "undo", "download"):
        expect(page.locator(f"#{name}")).to_be_in_viewport(ratio=1)


def test_of_5000_rows_only_those_in_view_are_made_and_drafted(page):
    content = b"Tia vary ny saka.\n" * 4999 + b"Boky"
    page.set_input_files("#file", {"name": "a.txt", "mimeType": "text/plain", "buffer": content})
    expect(text(page, 1)).to_have_value("The cat likes rice.")
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    expect(text(page, 5000)).to_have_value("Book")
    rows = page.request.get(page.url.replace("#mg-en", "desk/mg-en/documents"), params={"api_key": KEY}).json()["rows"]
    assert page.locator(".row").count() < 200 and sum(own["draft"] is not None for own in rows) < 100
    page.click("#download")
    expect(page.locator("#progress-count")).to_contain_text(" of 4,9")
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#download")).not_to_have_attribute("aria-busy", "true")


def test_the_key_leaves_the_address_and_is_asked_for_where_it_is_wrong(page, server):
    assert page.url == server.address
    page.goto(f"{server.address}#key=wrong")
    page.fill("#key", KEY)
    page.keyboard.press("Enter")
    expect(page.locator("#home")).to_be_visible()
