import pytest

RSS = """<?xml version="1.0" encoding="gb2312"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel>
<title>Post</title>
<item><title>Q&amp;A</title><link>https://example.org/a</link><description>Teaser</description>
<pubDate>Tue, 02 Jan 2024 23:30:00 -0800</pubDate>
<content:encoded><![CDATA[<p>朱镕基<b>访问</b>了英国。
</p><script>x()</script><p>双方随后举行会谈。</p>]]></content:encoded></item>
<item><title>No text</title></item>
</channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>e1</id>
<updated>2024-01-02T00:30:00+08:00</updated><content>1 &lt; 2</content></entry></feed>"""


@pytest.mark.parametrize("encoding", ["gbk", "utf-8", "utf-16"])
@pytest.mark.parametrize("name", ["a.rss", "a.xml"])
def test_entries_become_articles(saved, name, encoding):
    first, second = saved(name, RSS.encode(encoding), columns={"text": "story"})
    assert first.text == "朱镕基访问了英国。\n\n双方随后举行会谈。"
    assert (first.title, first.url, first.publisher) == ("Q&A", "https://example.org/a", "Post")
    assert (first.date, first.date_from) == ("2024-01-02T23:30:00-08:00", "feed")
    assert "empty text" in second.error


def test_atom(saved):
    [entry] = saved("a.xml", ATOM)
    assert (entry.id, entry.text, entry.date) == ("e1", "1 < 2", "2024-01-02T00:30:00+08:00")


def test_a_feed_that_breaks_off_says_so(saved):
    first, *_, last = saved("a.rss", RSS.partition("No text")[0])
    assert first.error is None
    assert "breaks off" in last.error


def test_a_path_inside_the_file_is_not_followed(saved, tmp_path):
    (tmp_path / "other.xml").write_text(ATOM)
    [document] = saved("a.rss", str(tmp_path / "other.xml"))
    assert "no RSS or Atom entries" in document.error


def test_a_control_character_does_not_end_the_feed(saved):
    first, _ = saved("a.rss", RSS.replace("双方", "\x01双方"))
    assert first.text.endswith("双方随后举行会谈。")
