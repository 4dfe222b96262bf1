"""Recognises a login or consent form that stands in place of the page, and not merely beside it."""

import re

from selectolax.lexbor import LexborNode

from extractors._errors import AccessWall
from extractors._html.judging.prose import Prose, read_main_prose, read_prose, says_itself
from extractors._html.judging.regions import form_of, in_main_region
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
    | (?:only.(?:available|visible).(?:to|for)|is.for) .(?:paid.|registered.|logged.in.)?(?:members|subscribers|users)
    | melden.sie.sich.an,.um | connectez-vous.pour | inicia.sesión.para | 登录后(?:查看|可见|继续) | ログインが必要
    """,
    re.VERBOSE,
)
_PASSWORD = "input[type=password]"
_LOGIN_FIELDS = (
    ":is([type=email], [autocomplete~=username], form[action*=login i], form[action*=auth i], [href*=oauth])"
)
_NEWSLETTER = re.compile(r"newsletter|subscri|abonn|suscri|mailchimp|list-manage|подпис|订阅|購読", re.IGNORECASE)

_CONSENT_TOPIC = re.compile(r"cookie|consent|tracking|einwilligung|zustimm|personali[sz]|werbung|données personnelles")
_CONSENT_ANNOUNCEMENT = re.compile(r"before you continue|bevor (?:sie|du) zu|avant d.accéder|antes de (?:ir|continuar)")
_BUTTONS = ":is(button, [type=submit], [role=button], a[class*=btn], a[class*=button])"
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
    headings = [one_line(heading.text()[:300]) for heading in in_main_region(page.body, "h1, h2")[:2]]
    names = [name.strip().lower() for name in (*_TITLE_SEPARATOR.split(one_line(page.declared.title[:300])), *headings)]
    is_named = any(map(_LOGIN_NAME.fullmatch, names))
    # A comment form may ask for a password too.
    if any(form_of(field).css_first("textarea") is None for field in in_main_region(page.body, _PASSWORD)):
        if is_named:
            return True
        if demands or any(map(_LOGIN_WORD.search, names)):
            return other_words <= 2 * _SENTENCE_WORDS and not _has_a_post(page, demands)
        return main.words <= _SENTENCE_WORDS and main.links <= 10 and not _has_a_post(page, demands)
    if not is_named:
        return False
    if other_words < _SENTENCE_WORDS and page.body.css_first(_PASSWORD) is not None:
        return True  # The form is in a dialog or a side panel, with nothing beside it.
    forms = map(form_of, in_main_region(page.body, _LOGIN_FIELDS))
    return main.words <= 50 and any(not _NEWSLETTER.search((form.html or "")[:5000]) for form in forms)


def _has_a_post(page: Prepared, demands: list[str]) -> bool:
    """Whether an article, however short, stands beside the form or the demand."""
    posts = in_main_region(page.body, "article, .post, .message, .postbody")
    lines = (line for post in posts[:5] if post.css_first("input") is None for line in read_prose(post).lines)
    return any(line != page.title and line not in demands and count_words(line) >= 4 for line in lines)


def _asks_for_consent(page: Prepared, prose: Prose) -> bool:
    """Nearly all the text must be about consent, and belong to the button, or this is a page with a banner."""
    if _POLICY_TITLE.search(page.title.lower()):
        return False
    if _CONSENT_ANNOUNCEMENT.match(page.title.lower()) or (prose.banner and not prose.lines and prose.links <= 15):
        return _consent_button(page.body.css(_BUTTONS)[:50], page.body.css("a")[:50]) is not None
    long = [line for line in prose.lines if len(line) > 25]
    about = sum(len(line) for line in long if _CONSENT_TOPIC.search(line.lower()))
    if prose.banner or prose.links > 15 or about < 50 or 2 * about <= sum(map(len, long)):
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
