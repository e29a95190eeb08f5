"""What a program will fill in, and so must pass through a translation as it is."""

import regex

OBJECT = "\ufffc"  # stands in a passage's text for markup that takes a word's place, such as a picture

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
