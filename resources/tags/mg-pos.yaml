# The tags of mg-pos as UD's. _ is no tag.

# In the tagged sentences, and the dictionary made with them.
N: NOUN
PN: PROPN
PRO: PRON
V: VERB
T: AUX
ADJ: ADJ
ADV: ADV
DT: DET
PREP: ADP
CONJ: CCONJ
C: SCONJ
PCL: PART
FOC: PART
NEG: PART
X: X
",": PUNCT
".": PUNCT
":": PUNCT
"...": PUNCT
'"': PUNCT
"@-@": PUNCT
"(": PUNCT
")": PUNCT

# In dict.txt.
noun: NOUN
proper_name: PROPN
pronoun: PRON
verb: VERB
adjective: ADJ
adverb: ADV
article: DET
preposition: ADP
conjunction: CCONJ
particule: PART
interjection: INTJ
prefix: _
infix: _
suffix: _
circumfix: _
