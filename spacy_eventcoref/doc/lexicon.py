"""Closed classes of English and Chinese words, as `spelled` gives them.

The trained networks read `GENDERED`.
"""

from typing import Final


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


GENDERED: Final = (
    _words(
        "he him his himself mr mr. sir lord king prince man boy father son brother husband uncle "
        "spokesman chairman 他 先生 男子 男孩 男童 父亲 儿子 丈夫 哥哥 弟弟 国王 王子"
    ),
    _words(
        "she her hers herself ms ms. mrs mrs. miss lady queen princess woman girl mother daughter "
        "sister wife aunt widow spokeswoman chairwoman 她 女士 小姐 夫人 女子 女孩 女童 妇女 母亲 "
        "女儿 妻子 姐姐 妹妹 女王 公主"
    ),
)
MEN: Final = GENDERED[0] + _words(
    "dad grandfather grandson nephew stepfather boyfriend widower gunman policeman businessman"
)
WOMEN: Final = GENDERED[1] + _words(
    "mum mom grandmother granddaughter niece stepmother girlfriend actress policewoman"
)
HONORIFICS: Final = _words("mr mr. sir ms ms. mrs mrs. miss")
TITLES: Final = _words(
    "president minister premier chancellor secretary senator sen representative rep congressman "
    "congresswoman governor gov mayor ambassador leader speaker judge justice attorney prosecutor "
    "general gen colonel col major maj captain capt lieutenant lt sergeant sgt admiral commander "
    "chief officer inspector detective deputy sheriff doctor dr professor prof director executive "
    "ceo coach pope bishop reverend rev sheikh emperor dame jr sr"
)
FIRST_PERSON: Final = _words("i me my mine myself 我")
WE: Final = _words("we us our ours ourselves 我们 咱们 我方 们")
THEY: Final = _words("they them their theirs themselves 他们 她们 它们")
REFLEXIVES: Final = _words("myself yourself himself herself itself ourselves themselves 自己")
ORDINALS: Final = _words("first second third fourth fifth 第一 第二 第三 第四 第五")
OTHERS: Final = _words(
    "another other others separate previous earlier prior similar additional 另 另外 其他 其余 类似"
)
CHINESE_PRONOUNS: Final = _words(
    "我 你 您 他 她 它 其 之 此 这 那 们 我们 咱们 你们 他们 她们 它们 自己 自身 本人 我方 "
    "对方 双方 两人 二人 两者 前者 后者 这里 那里 此地 当地 该地 此处 现场 大家 其中 这些 那些"
)
