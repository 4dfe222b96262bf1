"""Shops draw a price's cents small, in place of a decimal mark."""

from extractors._html.elements.currency import AMOUNT, CENTS, CENTS_WORDS, CURRENCY, decimal_mark_after
from extractors._html.elements.junctions import Junction, is_field, is_script
from extractors._html.elements.nodes import class_words, short_text


def decimal_mark(junction: Junction, *, is_raised: bool = False) -> str:
    """The mark that stands between the two texts, if they are an amount's units and its cents."""
    left, right = junction.left, junction.right
    if not (left.text[-1].isdigit() and right.elements and (cents := CENTS.fullmatch(right.text.strip()))):
        return ""
    if (amount := AMOUNT.search(left.text[-24:])) is None:
        return ""
    whole = short_text(junction.parent) or ""
    has_currency = amount["currency"] or cents["currency"] or (len(whole) < 20 and CURRENCY.search(whole))
    sign = left.elements[0].prev if left.elements else None
    has_currency = has_currency or (sign is not None and CURRENCY.fullmatch(short_text(sign) or ""))
    after = right.elements[0].next or junction.parent.next
    is_price = has_currency or "price" in class_words(junction.parent) or cents[0] == "00"
    is_price = is_price or (after is not None and CURRENCY.match((after.text_content or "").lstrip()))
    is_cents = any(not CENTS_WORDS.isdisjoint(class_words(each)) for each in right.elements)
    # A currency sign in an element of its own shows that the parts of one amount are styled.
    is_amount = has_currency or "price" in class_words(junction.parent)
    is_in_parts = is_amount and CURRENCY.sub("", whole).strip() == left.text.strip() + right.text.strip()
    is_cents = is_cents or (bool(is_price) and not left.elements and not any(map(is_field, right.elements)))
    if not (is_cents or is_in_parts or (is_price and (is_raised or any(map(is_script, right.elements))))):
        return ""
    return decimal_mark_after(amount)
