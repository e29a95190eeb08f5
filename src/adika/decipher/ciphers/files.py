"""From a cipher's files to its plain text."""

import itertools
from pathlib import Path

from adika.data.texts import read_text
from adika.decipher.ciphers.letters import solve_letters
from adika.decipher.ciphers.words import solve_words
from adika.support.errors import AdikaError, file_name
from adika.support.files import table_lines
from adika.support.output import write_output


def decipher_file(
    plain: Path, path: Path, unit: str, key: Path | None, curve: Path | None, restarts: int, seed: int, threads: int
) -> list[str]:
    sample, cipher = read_text(plain), read_text(path)
    for name, text in ((plain, sample), (path, cipher)):
        if not text.words:
            raise AdikaError(f"{file_name(name)} holds no text")
    if unit == "letter":
        solution, between = solve_letters(sample, cipher, restarts, seed, threads), ""
    else:
        solution, between = solve_words(sample, cipher, threads), " "
    if key:
        rows = zip(cipher.words, solution.best, solution.probability, cipher.counts, strict=True)
        table = ((symbol, solution.units[best], f"{share:.4f}", count) for symbol, best, share, count in rows)
        write_output(key, table_lines(("cipher", "plain", "probability", "count"), table))
    if curve:
        write_output(curve, table_lines(("stage", "iteration", "log_likelihood"), solution.curve))
    return [between.join(solution.plain[start:stop]) for start, stop in itertools.pairwise(cipher.offsets.tolist())]
