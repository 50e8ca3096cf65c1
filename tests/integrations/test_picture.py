from html.parser import HTMLParser

from hypothesis import given
from samples import build, documents, dumps, relative_clause

import rolecall

MARKUP = "<img/src=x/onerror=alert(1)>"


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


@given(documents())
def test_every_argument_is_drawn_with_its_role(document):
    texts = Page(document._repr_html_()).texts
    for frame in document.sentences[0].frames:
        assert all(argument.text in texts and argument.role in texts for argument in frame.arguments)


def test_markup_in_any_field_stays_text():
    document = rolecall.Document.from_words([MARKUP, MARKUP])
    sentence = document.sentences[0]
    for word, head in zip(sentence.words, (1, None), strict=True):
        word.head, word.upos, word.relation = head, MARKUP, MARKUP
    argument = sentence.argument(document.text, MARKUP, 0, 1)
    argument.thematic = argument.case = argument.gloss = '">' + MARKUP
    sentence.frames = [rolecall.Frame(1, [1], MARKUP, MARKUP, arguments=[argument])]
    page = Page(dumps([document], "html"))
    assert "img" not in page.tags
    assert MARKUP in page.texts


def test_a_corpus_without_trees_has_no_tree_to_open():
    assert "details" not in Page(dumps([build("Li left", ([1], "leave.11", ("ARG0", 0, 1)))], "html")).tags


def test_the_page_fits_a_phone_and_opens_its_tree(browser, tmp_path):
    rolecall.write([relative_clause(), build("x" * 300)], tmp_path / "a.html")
    page = browser.new_page(viewport={"width": 340, "height": 600}, color_scheme="dark")
    page.goto((tmp_path / "a.html").as_uri())
    assert not page.locator("svg").is_visible()
    page.get_by_text("Tree").click()
    assert page.locator("svg").get_by_text("acl:relcl").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert page.evaluate("getComputedStyle(document.querySelector('.part')).color") == "rgb(255, 255, 255)"


def test_one_types_a_sentence_and_sees_its_picture(browser, address):
    page, asked, errors = browser.new_page(), [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("console", lambda message: errors.append(message.text))
    page.goto(f"http://{address}/")
    page.get_by_label("Text to label").fill("Bo painted the <b>fence</b>.")
    page.keyboard.press("Enter")
    page.get_by_text("paint.0").wait_for()
    assert page.locator(".text").inner_text() == "Bo painted the <b>fence</b>."
    assert page.locator(".part.agent").inner_text().split()[:2] == ["Bo", "ARG0"]
    page.get_by_label("Model").select_option("ja")
    page.get_by_label("Text to label").fill("猫が鳴いた。")
    page.get_by_role("button", name="Label").click()
    page.locator("section[lang=ja] .part", has_text="猫が").wait_for()
    assert (errors, [url for url in asked if not url.startswith(f"http://{address}/")]) == ([], [])
