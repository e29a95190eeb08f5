"""What a program will fill in, and so must pass through a translation as it is."""

from collections import Counter

import regex

PLACEHOLDER = regex.compile(
    r"""(?x)
      (?<!\d) % (?: \d+\$ | \(\w+\) )? [-+\#0]* \d* (?:\.\d+)? (?: hh? | ll? | z )? [cdefgiprsuxX@]
    | %% | (?<!\d) %[1-9] (?![\d.,]?\d)
    | \{\{ [^{}\n]{0,80} \}\}
    | [$%]? \{ [\w.\[\]-]* (?: ![rsa] )? (?: :[^{}\s]* )? \}
    | \ufffc
    """
)
# These are filled in by their order.
is_positional = regex.compile(r"%(?![%(]|\d+\$|\d\b|\{)|(?<!\{)\{(?:[!:][^{}]*)?\}").search


def required(text: str) -> Counter[str]:
    """Those that a translation must have too. It may number the ones that go by order, and repeat a named one."""
    found = Counter[str]()
    for own in PLACEHOLDER.findall(text):
        plain = regex.sub(r"(?<=^%)\d+\$|(?<=^\{)\d+(?=[!:}])", "", own)
        found[plain] = found[plain] + 1 if is_positional(plain) else 1
    return Counter({own: count for own, count in found.items() if own not in ("%%", "\ufffc")})
