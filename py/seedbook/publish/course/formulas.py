"""LaTeX to MathML, which browsers draw without a script or a font download."""

import html
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element

from seedbook.publish.course.places import Place


def mathml(latex: str, place: Place, *, block: bool) -> str:
    try:
        formula = convert_to_element(latex.strip(), display="block" if block else "inline")
    except Exception as error:  # The converter's errors share no base class.
        cause = type(error).__name__
        raise place.error(f"The formula `{latex.strip()}` cannot be read ({cause}).") from None
    for element in formula.iter():
        # The converter leaves entities in its text, and passes unknown commands through.
        element.text = html.unescape(element.text or "")
        if element.tag == "mi" and element.text.startswith("\\") and len(element.text) > 1:
            raise place.error(f"The formula uses `{element.text}`, which is not known.")
    formula.set("dir", "ltr")
    return ElementTree.tostring(formula, encoding="unicode")
