"""Formulas that carry no TeX of their own."""

import pytest


def stack(*layers):
    """KaTeX's column of boxes, each given as its distance from the top and its content."""
    strut = '<span class="pstrut" style="height:3em"></span>'
    boxes = "".join(f'<span style="top:-{top}em">{strut}<span>{html}</span></span>' for top, html in layers)
    return f'<span class="vlist-t"><span class="vlist-r"><span class="vlist">{boxes}</span></span></span>'


def atom(names, html):
    return f'<span class="{names}">{html}</span>'


@pytest.mark.parametrize(
    ("html", "tex"),
    [
        (atom("mfrac", stack((2.3, "59"), (3.2, ""), (3.7, "57"))), r"\frac{57}{59}"),
        (atom("mopen", "(") + atom("mfrac", stack((2.3, "4"), (3.7, "23"))) + atom("mclose", ")"), r"\binom{23}{4}"),
        (atom("mord", "1") + atom("mord", "0" + atom("msupsub", stack((3.4, "6")))), "10^{6}"),
        ("x" + atom("msupsub", stack((2.7, "i"), (3.4, "2"))), "x_{i}^{2}"),
        (atom("sqrt", atom("katex-root", stack((3.3, "3"))) + stack((3, "27"), (2.9, ""))), r"\sqrt[3]{27}"),
        (atom("op-limits", stack((1.8, "i=1"), (3, "∑"), (4.3, "n"))), "∑_{i=1}^{n}"),
        (atom("accent", stack((3, "x"), (3, "^"))), r"\hat{x}"),
        (
            atom("mtable", atom("col", stack((3.6, "1"), (2.4, "3"))) + atom("col", stack((3.6, "2"), (2.4, "4")))),
            r"\begin{matrix}1 & 2 \\ 3 & 4\end{matrix}",
        ),
    ],
)
def test_katex_without_mathml(markdown, html, tex):
    assert markdown(atom("katex", atom("katex-html", html))) == f"${tex}$"


@pytest.mark.parametrize("opening", ["data-math", "data-latex", "class='ql-formula' data-value"])
def test_a_wrapper_gives_the_source(markdown, opening):
    assert markdown(f"<span {opening}='2^8'>{atom('katex', '28')}</span>") == "$2^8$"


def test_a_switch_for_typesetting_is_no_formula(markdown):
    assert markdown("<div data-math='true'><p>Text.</p></div>") == "Text."


@pytest.mark.parametrize(
    ("mathml", "tex"),
    [
        ("<mfenced><mfrac linethickness='0pt'><mi>n</mi><mi>k</mi></mfrac></mfenced>", r"\binom{n}{k}"),
        ("<mo>[</mo><mfrac linethickness='0'><mi>n</mi><mi>k</mi></mfrac><mo>]</mo>", r"[{n \atop k}]"),
        ("<mmultiscripts><mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts>", "{}_{6}^{14}C"),
        ("<mmultiscripts><mi>R</mi><none/><mn>1</mn></mmultiscripts>", "R^{1}"),
        ("<menclose notation='updiagonalstrike'><mn>5</mn></menclose>", r"\cancel{5}"),
        ("<mn>2</mn><mo>&InvisibleTimes;</mo><mn>3</mn>", r"2\,3"),
        ("<mfenced open='{' close='}' separators=';'><mn>1</mn><mn>2</mn></mfenced>", r"\{1;2\}"),
    ],
)
def test_mathml_keeps_its_meaning(markdown, mathml, tex):
    assert markdown(f"<math>{mathml}</math>") == f"${tex}$"
