"""Closed classes of English words, in lower case. The trained networks read `GENDERED`."""

from typing import Final


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


GENDERED: Final = (
    _words(
        "he him his himself mr mr. sir lord king prince man boy father son brother husband uncle "
        "spokesman chairman"
    ),
    _words(
        "she her hers herself ms ms. mrs mrs. miss lady queen princess woman girl mother daughter "
        "sister wife aunt widow spokeswoman chairwoman"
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
FIRST_PERSON: Final = _words("i me my mine myself")
WE: Final = _words("we us our ours ourselves")
THEY: Final = _words("they them their theirs themselves")
REFLEXIVES: Final = _words("myself yourself himself herself itself ourselves themselves")
ORDINALS: Final = _words("first second third fourth fifth")
OTHERS: Final = _words("another other others separate previous earlier prior similar additional")
