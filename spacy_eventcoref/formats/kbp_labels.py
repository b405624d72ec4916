"""One spelling for the ACE and KBP subtypes, which the releases spell in several ways."""

from ..metrics.kbp import canonical_label

_TYPES = (
    *("Business", "Conflict", "Contact", "Justice", "Life"),
    *("Manufacture", "Movement", "Personnel", "Transaction"),
)
_COMPOUNDS = (
    *("Start-Org", "End-Org", "Merge-Org", "Declare-Bankruptcy", "Phone-Write", "Arrest-Jail"),
    *("Release-Parole", "Trial-Hearing", "Charge-Indict", "Be-Born", "Transport-Person"),
    *("Transport-Artifact", "Start-Position", "End-Position", "Transfer-Money"),
    "Transfer-Ownership",
)
_SPELLINGS = {canonical_label(name): name for name in _TYPES + _COMPOUNDS}
_KBP_2015 = {
    "Business": "Start-Org End-Org Merge-Org Declare-Bankruptcy",
    "Conflict": "Attack Demonstrate",
    "Contact": "Meet Correspondence Contact Broadcast",
    "Justice": "Arrest-Jail Release-Parole Trial-Hearing Charge-Indict Sue Convict Sentence Fine "
    "Execute Extradite Acquit Pardon Appeal",
    "Life": "Be-Born Marry Divorce Injure Die",
    "Manufacture": "Artifact",
    "Movement": "Transport-Person Transport-Artifact",
    "Personnel": "Start-Position End-Position Nominate Elect",
    "Transaction": "Transaction Transfer-Money Transfer-Ownership",
}
_KBP_SUBTYPES = [f"{kind}.{name}" for kind, names in _KBP_2015.items() for name in names.split()]

AS_KBP = {subtype: subtype for subtype in _KBP_SUBTYPES} | {
    "Business.Layoff": "Personnel.End-Position",
    "Conflict.Cyberattack": "Conflict.Attack",
}
"""KBP 2015's 38 subtypes, and those of ours that it counts among them."""


def subtype_label(event_type: str, subtype: str) -> str:
    """For justice and arrestjail, Justice.Arrest-Jail."""
    names = filter(None, (event_type, subtype))
    return ".".join(_SPELLINGS.get(canonical_label(name), name.title()) for name in names)


def from_tbf_label(label: str) -> str:
    """Labels of other ontologies stay as they are."""
    event_type, _, subtype = label.replace(".", "_", 1).partition("_")
    return subtype_label(event_type, subtype) if subtype and event_type.title() in _TYPES else label


def to_tbf_label(label: str) -> str:
    return label.replace(".", "_", 1) if label.partition(".")[0] in _TYPES else label
