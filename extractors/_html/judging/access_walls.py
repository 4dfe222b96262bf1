"""Recognises a login or consent form that stands in place of the page, and not merely beside it."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from extractors._errors import AccessWall
from extractors._html.judging.prose import Prose, read_main_prose, read_prose, says_itself
from extractors._html.judging.regions import form_of, in_main_region, is_outer
from extractors._html.parsing.tree import ancestors
from extractors._html.prepare import Prepared
from extractors.text import count_words, one_line

# In these patterns a dot stands for a space or an apostrophe.
_LOGIN = r"""(?x:
    (?:log|sign)[ ]?-?(?:in|on)\b | authentication(?:.required)? | anmeld(?:en|ung) | einloggen | connexion
  | se.connecter | connectez-vous | identifiez-vous | iniciar?.sesión | inicio.de.sesión | entrar\b | accedi\b
  | inloggen | aanmelden | zaloguj(?:.się)? | logowanie | logga.in | giriş.yap | войти | вход\b | авторизация
  | 登录 | 登入 | ログイン | サインイン | 로그인
)"""
_LOGIN_WORD = re.compile(rf"(?<![a-z]){_LOGIN}")
_LOGIN_NAME = re.compile(
    rf"""
    (?: \S++[ ] ){{0,2}}? (?:[^\x00-\u2fff]{{1,6}})??                   # "please", or the site's name
    {_LOGIN}
    (?: [ ](?: to|or|with|using|page|required|bei|oder|à|ou|en|a|o|no|su|bij|do|в|на|/ ) (?:[ ]\S++){{0,3}} )?
    \W*
    """,
    re.VERBOSE,
)
_TITLE_SEPARATOR = re.compile(r"\s[-–—·•»:/]++\s|[|｜]|:\s")
_LOGIN_DEMAND = re.compile(
    r"""
      (?:log.?in|sign.in|subscribe|register) (?:.or.[\w ]{3,20})? .to.(?:continue|view|see|read|access)
    | (?:must|need.to|have.to).(?:be.)? (?:log|sign)(?:ged|ed)?.?in .to.(?:continue|view|see|read|access)
    | (?:post|article|story|content|page|topic|thread|forum|area|video).is
      .(?:only.(?:available|visible).(?:to|for)|for) .(?:paid.|registered.|logged.in.)?(?:members|subscribers|users)
    | melden.sie.sich.an,.um | connectez-vous.pour | inicia.sesión.para | 登录后(?:查看|可见|继续) | ログインが必要
    """,
    re.VERBOSE,
)
_PASSWORD = "input[type=password]"
_LOGIN_FIELDS = (
    ":is([type=email], [autocomplete~=username], form[action*=login i], form[action*=auth i], [href*=oauth])"
)
_FIRST_STEP = re.compile(rf"{_LOGIN}|username|/o?auth|continu|next|weiter|siguiente|далее|次へ|下一步")
_SMALL_PRINT = re.compile(
    rf"""
    {_LOGIN} | passw | user.?name | sign.?up | regist | an.account | terms | privacy | cookie | javascript | © | rights
    | authori[sz]ed | kennwort | konto | mot.de.passe | compte | contraseña | cuenta | senha | парол | 密码 | パスワード
    """,
    re.VERBOSE,
)
_SENTENCE_ENDS = tuple(".?!。？！")
_LEVELS = 12
_NEWSLETTER = re.compile(r"newsletter|subscri|abonn|suscri|mailchimp|list-manage|подпис|订阅|購読", re.IGNORECASE)

_CONSENT_TOPIC = re.compile(r"cookie|consent|tracking|einwilligung|zustimm|personali[sz]|werbung|données personnelles")
_CONSENT_ANNOUNCEMENT = re.compile(r"before you continue|bevor (?:sie|du) zu|avant d.accéder|antes de (?:ir|continuar)")
# A wall speaks for the site, where an explanation speaks of cookies in general.
_SPEAKS_FOR_THE_SITE = re.compile(
    r"""
    \b(?: we | our | us | this.(?:web)?site | wir | unsere?[nmr]? | diese.(?:web)?s[ei]+te | nous | nos | notre
        | ce.site | utilizamos | usamos | nuestr[oa]s? | noss[oa]s? | este.sit[ei]o? | utilizziamo | nostr[oi]
        | questo.sito | wij | onze | мы | наш\w* )\b
    | 我们 | 本网站 | 当サイト
    """,
    re.VERBOSE,
)
_BUTTONS = ":is(button, [type=submit], [role=button], a[class*=btn], a[class*=button])"
_GOOGLE_CONSENT_FORM = "form:is([action^='https://consent.youtube.com/'], [action^='https://consent.google.'])"
_CONSENT_BUTTON = re.compile(
    r"accept|agree|allow all|akzeptier|zustimm|einverstanden|acept|accett|aceit|akkoord|принять|同意", re.IGNORECASE
)
_CONSENT_LINK = re.compile(r"(?:accept|allow) all(?: cookies)?|i (?:agree|accept)|alle akzeptieren", re.IGNORECASE)
_POLICY_TITLE = re.compile(r"policy|notice|statement|erklärung|richtlinie|politi|beleid")

_SENTENCE_WORDS = 12
"""With this many words beside its form, a page has something of its own to say."""


def raise_for_access_wall(page: Prepared, prose: Prose, *, is_shell: bool) -> None:
    if prose.is_document:
        return
    if prose.words <= 100 and _asks_for_login(page):
        raise AccessWall(
            "The site asks for a login in place of the page. Try a public source, or pass credentials as headers."
        )
    if not is_shell and prose.words <= 500 and _asks_for_consent(page, prose):
        raise AccessWall("The site asks for consent to cookies in place of the page. Try another source, or a browser.")


def _asks_for_login(page: Prepared) -> bool:
    main = read_main_prose(page.body)
    demands = [line for line in main.lines if says_itself(_LOGIN_DEMAND, line.lower())]
    other_words = sum(count_words(line) for line in main.lines if line != page.title and line not in demands)
    if demands and main.words <= 40 and other_words < _SENTENCE_WORDS and not _has_a_post(page, demands):
        return True
    names = _names(page)
    is_named = any(map(_LOGIN_NAME.fullmatch, names))
    # A comment form may ask for a password too.
    forms = [form for form in map(form_of, in_main_region(page.body, _PASSWORD)) if form.css_first("textarea") is None]
    if forms and is_named:
        return True
    if forms and not _has_a_post(page, demands) and not _is_above_content(forms[0]):
        if demands or any(map(_LOGIN_WORD.search, names)):
            return other_words <= 2 * _SENTENCE_WORDS
        return main.words <= _SENTENCE_WORDS and main.links <= 10
    if not is_named:
        return False
    if other_words < _SENTENCE_WORDS and page.body.css_first(_PASSWORD) is not None:
        return True  # The form is in a dialog or a side panel, with nothing beside it.
    return main.words <= 50 and any(map(_starts_a_login, in_main_region(page.body, _LOGIN_FIELDS)))


def _names(page: Prepared) -> list[str]:
    """What the page calls itself. Under a real headline, a subheading names only a box."""
    headlines = [one_line(node.text()[:300]) for node in in_main_region(page.body, "h1")[:2]]
    if all(count_words(one_line(node.text()[:300])) < 4 for node in page.body.css("h1")[:4]):
        headlines += (one_line(node.text()[:300]) for node in in_main_region(page.body, "h2")[:2])
    return [name.strip().lower() for name in (*_TITLE_SEPARATOR.split(one_line(page.declared.title[:300])), *headlines)]


def _is_above_content(form: LexborNode) -> bool:
    """Whether a sentence about something else follows the form, as a thread does an unmarked header."""
    for node in (form, *ancestors(form, _LEVELS)):
        for block in islice(_following(node), _LEVELS):
            lines = [] if is_outer(block) else read_prose(block, skip=is_outer).lines
            if any(line.endswith(_SENTENCE_ENDS) and not _SMALL_PRINT.search(line.lower()) for line in lines):
                return True
    return False


def _following(node: LexborNode) -> Iterator[LexborNode]:
    sibling = node.next
    while sibling is not None:
        if sibling.is_element_node:
            yield sibling
        sibling = sibling.next


def _starts_a_login(field: LexborNode) -> bool:
    """Without a password, only its wording or its action tells a login from a newsletter's form or a link."""
    form = form_of(field)
    wording = (form.text() if form.tag == "a" else form.html or "")[:5000].lower()
    return not _NEWSLETTER.search(wording) and _FIRST_STEP.search(wording) is not None


def _has_a_post(page: Prepared, demands: list[str]) -> bool:
    """Whether an article, however short, stands beside the form or the demand."""
    posts = in_main_region(page.body, "article, .post, .message, .postbody")
    lines = (line for post in posts[:5] if post.css_first("input") is None for line in read_prose(post).lines)
    return any(line != page.title and line not in demands and count_words(line) >= 4 for line in lines)


def _asks_for_consent(page: Prepared, prose: Prose) -> bool:
    """Nearly all the text must be about consent, and belong to the button, or this is a page with a banner."""
    if _POLICY_TITLE.search(page.title.lower()):
        return False
    # Google's form has a page of its own, in every language.
    if prose.links <= 15 and page.body.css_first(_GOOGLE_CONSENT_FORM) is not None:
        return True
    if _CONSENT_ANNOUNCEMENT.match(page.title.lower()) or (prose.banner and not prose.lines and prose.links <= 15):
        return _consent_button(page.body.css(_BUTTONS)[:50], page.body.css("a")[:50]) is not None
    long = [line for line in prose.lines if len(line) > 25]
    about = sum(len(line) for line in long if _CONSENT_TOPIC.search(line.lower()))
    if prose.banner or prose.links > 15 or about < 50 or 2 * about <= sum(map(len, long)):
        return False
    if not _SPEAKS_FOR_THE_SITE.search(prose.text.lower()):
        return False
    if read_main_prose(page.body).words < 4:
        return _consent_button(page.body.css(_BUTTONS)[:50], page.body.css("a")[:50]) is not None
    button = _consent_button(in_main_region(page.body, _BUTTONS), in_main_region(page.body, "a"))
    if button is None:
        return False
    request = next(
        (node for node in ancestors(button, 20) if _CONSENT_TOPIC.search(read_prose(node).text.lower())), None
    )
    if request is None or request.css_first("h1") is not None:
        return True
    return prose.words - read_prose(request).words < _SENTENCE_WORDS


def _consent_button(buttons: list[LexborNode], links: list[LexborNode]) -> LexborNode | None:
    for button in buttons:
        if _CONSENT_BUTTON.search(button.text()[:80] or button.attrs.get("value") or ""):
            return button
    return next((link for link in links if _CONSENT_LINK.fullmatch(link.text().strip())), None)
