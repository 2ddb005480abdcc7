import pytest

ENGLISH = [
    "Police arrested two men after a blast at the café, officials said in a statement on Sunday.",
    "The men are due in court next week, and the street has been opened to traffic again.",
    "Neighbours said that they had heard two bangs shortly before midnight, and then sirens.",
]
CHINESE = [
    f"朱镕基周{day}访问了英国，双方随后举行会谈，并就贸易、教育和科技合作等问题深入交换了意见。" * 2
    for day in "一二三"
]


def page(lines=ENGLISH, head="", byline="", title="Two held after blast"):
    paragraphs = "".join(f"<p>{line}</p>" for line in lines)
    return f"""<!DOCTYPE html><html><head>{head}<title>{title} - Post</title></head><body>
        <nav><a href="/">Home</a></nav><article><h1>{title}</h1>{byline}{paragraphs}</article>
        <footer>&copy; 2019 Post</footer></body></html>"""


@pytest.mark.parametrize("name", ["a.html", "a.xml", "a"])
def test_title_date_and_body(saved, name):
    head = '<meta property="article:published_time" content="2024-01-02T23:30:00-08:00">'
    [document] = saved(name, page(head=head))
    assert (document.title, document.text) == ("Two held after blast", "\n\n".join(ENGLISH))
    assert (document.date, document.date_from) == ("2024-01-02", "page")


@pytest.mark.parametrize("encoding", ["gbk", "utf-8", "utf-16"])
def test_the_declared_encoding_is_not_trusted(saved, encoding):
    lines = [*CHINESE, "责任编辑：李明"]
    html = page(lines, '<meta charset="gb2312">', title="朱镕基访问英国并举行会谈")
    [document] = saved("a.html", html.encode(encoding))
    assert (document.title, document.text) == ("朱镕基访问英国并举行会谈", "\n\n".join(CHINESE))


@pytest.mark.parametrize(
    ("head", "byline"),
    [
        ('<meta itemprop="copyrightYear" content="2019">', ""),
        ('<meta name="date" content="2019-11">', ""),
        ("", '<span class="date">01/02/2019</span>'),
        ("", '<img src="/uploads/2018/03/04/a.jpg">'),
        ("", '<aside><time datetime="2018-05-05">Another story</time></aside>'),
        ("", "<p>The men cited the law of 2010-03-04 in their own defence.</p>"),
    ],
)
def test_a_date_is_not_guessed(saved, head, byline):
    [document] = saved("a.html", page(head=head, byline=byline))
    assert (document.error, document.date, document.date_from) == (None, None, None)


@pytest.mark.parametrize("byline", ["By Jo Lee | January 1, 2019", "2019年1月1日 来源：新华网"])
def test_a_plain_byline_gives_the_date(saved, byline):
    assert saved("a.html", page(byline=f"<div>{byline}</div>"))[0].date == "2019-01-01"


@pytest.mark.parametrize(
    "lines",
    [
        ["Subscribe to continue reading.", "Already a subscriber? Sign in."],
        ["We use cookies to improve your experience on our site.", "Accept all cookies"],
        ["本文为付费内容，请订阅后继续阅读全文。"],
    ],
)
def test_a_notice_is_not_an_article(saved, lines):
    assert "paywall or a cookie notice" in saved("a.html", page(lines))[0].error


def test_a_short_article_may_end_in_a_notice(saved):
    [document] = saved("a.html", page([*ENGLISH, "Subscribe today."]))
    assert document.text.startswith(ENGLISH[0])
