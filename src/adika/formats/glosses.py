"""A linguist's gloss as plain words, by the Leipzig Glossing Rules (Comrie, Haspelmath and Bickel 2015)."""

import regex

# Labels that are often typed in small letters, and are unlike a word.
_SMALL = "sg|pl|pst|prs|fut|pfv|ipfv|prf|neg|caus|poss|refl|recp|incl|excl|ptcp|nmlz|sbjv|def|indf|erg|acc|gen|loc"
_LABEL = regex.compile(
    rf"""(?x) (?<![\p{{L}}\p{{M}}\d])
    (?: [1-4]?\p{{Lu}}{{2,}}\d? | [1-4]\p{{Lu}} | [1-4](?i:sg?|pl?|du)[mfnie]?   # DEF, 3SG, 3sg
      | (?<=\p{{L}}{{2}}[._:=\\]) (?:[1-4]|[AFMNPQS]|{_SMALL})                  # go.3, child.F, go.pst
      | (?:{_SMALL}) (?=[._:=\\]\p{{L}})                                        # neg.exist
    ) (?![\p{{L}}\p{{M}}\d])"""
)
# A last full stop marks an abbreviation.
_JOINT = regex.compile(r"(?<=[\p{L}\p{M}])(?:_|\.(?!\S*\.(?!\S)))(?=\p{L})")


def plain_gloss(gloss: str) -> str:
    """`go.out` is `go out`. One with a grammatical label gives nothing: `NEG.exist` does not mean `exist`."""
    if _LABEL.search(gloss) or not regex.search(r"[\p{L}\p{N}]", gloss):
        return ""
    return _JOINT.sub(" ", gloss.strip())
