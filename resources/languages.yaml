# Tokeniser settings by language code. A language that is not listed keeps apostrophes inside its words.
#
# elision         letters after which an apostrophe ends a word
# clitics         endings that are words of their own
# abbreviations   words that keep their full stop

en:
  clitics: ["n't", "'s", "'m", "'d", "'ll", "'re", "'ve"]
  abbreviations: [mr, mrs, ms, dr, prof, st, jr, vs]

# Malagasy words end in vowels, so an apostrophe after a consonant is an elision and not a closing quote.
mg:
  elision: bdfghjklmnprstvz
