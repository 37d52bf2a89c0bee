"""Small pieces of English that messages and rule sheets share."""

from collections.abc import Iterable

_LONGEST_QUOTE = 100


def listed(words: Iterable[object], joiner: str = "and") -> str:
    """As in "High, Low and Jack"."""
    texts = [str(word) for word in words]
    if len(texts) < 2:
        return "".join(texts)
    return f"{', '.join(texts[:-1])} {joiner} {texts[-1]}"


def counted(number: int, noun: str) -> str:
    """As in "1 point" and "2 points"."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def times(number: int) -> str:
    """As in "once" and "3 times"."""
    return "once" if number == 1 else f"{number} times"


def figure(number: int) -> str:
    """A score with a real minus sign."""
    return str(number).replace("-", "−")


def quoted(text: object) -> str:
    """Somebody's input, made short and printable enough to repeat in a message."""
    shown = "".join(c if c.isprintable() else "?" for c in str(text)[: _LONGEST_QUOTE + 1])
    return f"“{shown[:_LONGEST_QUOTE]}…”" if len(shown) > _LONGEST_QUOTE else f"“{shown}”"
