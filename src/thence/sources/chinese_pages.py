"""What Chinese sites put around a headline and a body, and trafilatura leaves in."""

import re

_SITE = re.compile(r"(?<=[\u3000-\uffff])(_.*|-+\w{1,6}[网網报報])$")
_SENTENCE = re.compile("[，。；！？]")
_FOOTER = re.compile(
    r"责任编辑|責任編輯|版权所有|版權所有|跟[贴帖]|(免责|免責|^)[声聲]明[:：]|举报电话|打印本页"
    r"|不(代表|表明).{0,8}(立场|立場|观点|觀點)|不构成.{0,4}投资建议"
)
_MENU = re.compile(r"\|.*\||^\||位置[:：]|>$")


def without_site(title: str) -> str:
    return _SITE.sub("", title)


def trimmed(lines: list[str]) -> list[str]:
    """Without menus before the first sentence, or a footer after the last."""
    prose = [
        place
        for place, line in enumerate(lines)
        if _SENTENCE.search(line) and not (len(line) < 100 and _FOOTER.search(line))
    ]
    if not prose:
        return lines
    start = max((place + 1 for place in range(prose[0]) if _MENU.search(lines[place])), default=0)
    after = range(prose[-1] + 1, len(lines))
    return lines[start : next((place for place in after if _FOOTER.search(lines[place])), None)]
