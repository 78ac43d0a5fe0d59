"""Filling the `{names}` in a text."""

import re

PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Numbered(str):
    """A template whose numbers `fill` writes in the digits that begin at `zero`."""

    zero = "0"

    @classmethod
    def of(cls, template: str, zero: str) -> "Numbered":
        made = cls(template)
        made.zero = zero
        return made

    def digits(self, number: object) -> str:
        return str(number).translate({ord("0") + each: ord(self.zero) + each for each in range(10)})


def fill(template: str, /, **values: object) -> str:
    """Put values in place of `{names}`. Other braces are left alone, and values are never expanded."""
    if isinstance(template, Numbered):
        values |= {
            name: template.digits(each) for name, each in values.items() if isinstance(each, int | float)
        }
    return PLACEHOLDER.sub(lambda match: str(values.get(match[1], match[0])), template)
