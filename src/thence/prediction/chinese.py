"""Chinese verbs that say little alone, and a prediction as a Chinese phrase."""

from thence.prediction.phrases import Wording

LIGHT = set(
    """
    进行 做 作 作出 做出 予以 给予 加以 发生 出现 受 受到 遭 遭到 得到 开展 采取 造成
    """.split()
)
"""These count with their object: 发生争执."""
CARRIERS = set(
    """
    接受 实施 展开 举行 导致 引发 引起 实现 取得 产生 发出 提出
    """.split()
)
"""These count unless their object is the event: 接受调查."""
EMPTY = set(
    """
    有 是 为 成 成为 没有 让 使 使得 令 给 开始 继续 看 看到 看见 见 听 听到 想 想到
    觉得 感到 感觉 知道 希望 相信 需要 到 来 去 用 达 达到 高达 占 包括 存在 处于 面对
    面临 表明 说明 显得 表现 预计 估计 分析 问 答 回答 叫 指 谈 谈到 谈及 解释 坦言 直言
    笑称 笑言 回忆 讲述 补充 据悉 通报 涉嫌 得知 采访 报
    """.split()
)
PRONOUNS = set(
    """
    我 你 您 他 她 它 我们 你们 他们 她们 它们 自己 其 这 那 此 之 什么 事 事情
    """.split()
)
KINDS = {"PER": "人", "ORG": "机构", "LOC": "地区"}


def phrase(one: Wording) -> str:
    passive = one.slot not in ("subject", "") and one.predicate[0] not in "被获受遭挨落"
    return (one.who or "") + "再次" * one.again + "被" * passive + one.predicate
